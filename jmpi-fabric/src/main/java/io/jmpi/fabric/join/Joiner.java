package io.jmpi.fabric.join;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.core.bootstrap.GuestBootstrap;
import io.jmpi.core.bootstrap.JoinAddress;
import java.io.IOException;
import java.io.InputStream;
import java.net.BindException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.NetworkInterface;
import java.net.SocketException;
import java.net.UnknownHostException;
import java.nio.channels.ServerSocketChannel;
import java.time.Duration;
import java.util.HexFormat;
import java.util.List;
import java.util.Objects;

/**
 * A process that is about to join.
 *
 * @param host its host's name, for messages
 * @param timeout for all ranks to arrive, and for each later round
 */
public record Joiner(String release, String host, Duration timeout) {
    /** The build writes it into a resource, which unlike a manifest survives in an application's own jar. */
    public static String thisRelease() throws IOException {
        try (InputStream in = Objects.requireNonNull(Joiner.class.getResourceAsStream("release.txt"))) {
            return Messages.text(in.readAllBytes()).strip();
        }
    }

    public static GuestBootstrap alone() {
        return new JoinedBootstrap();
    }

    /** Waits until all ranks have come to the address. */
    public GuestBootstrap join(JoinAddress address, byte[] key) throws IOException {
        Proofs proofs = new Proofs(key);
        Claim own = claim(address.rank(), address.size(), proofs);
        NamedHost leader = new NamedHost(address.host(), address.port(), address.place());
        if (address.rank() > 0) {
            return follow(own, proofs, leader);
        }
        List<InetAddress> hosts = leader.hostsIfKnown();
        boolean isHere = hosts.stream().anyMatch(Joiner::isLocal);
        if (!hosts.isEmpty() && !isHere) {
            refuseSecondLeader(own, proofs, leader); // if there is none, the address may well be forwarded to this host
        }
        // A name may mean another address to other hosts: Debian resolves a host's own to 127.0.1.1.
        InetAddress only = isHere && leader.meansOneAddress() ? hosts.getFirst() : null;
        ServerSocketChannel listener = ServerSocketChannel.open();
        try {
            listener.bind(new InetSocketAddress(only, address.port()), Leader.SPARE_CALLERS + address.size());
        } catch (IOException e) {
            listener.close();
            if (e instanceof BindException) {
                refuseSecondLeader(own, proofs, leader);
            }
            throw new MpiException(
                    ErrorClass.OTHER,
                    "rank 0 cannot listen at " + address.place() + ": " + e.getMessage()
                            + ". Is rank 0 claimed twice? If not, choose another port",
                    e);
        }
        return lead(own, proofs, listener, false);
    }

    private void refuseSecondLeader(Claim own, Proofs proofs, NamedHost leader) throws IOException {
        Follower caller = new Follower(own, proofs, Duration.ofSeconds(1), leader);
        try {
            caller.announce();
        } finally {
            caller.end(null);
        }
    }

    Claim claim(int rank, int size, Proofs proofs) {
        return new Claim(release, rank, size, host, HexFormat.of().formatHex(proofs.newNonce()));
    }

    GuestBootstrap follow(Claim own, Proofs proofs, Follower.Destination leader) throws IOException {
        return new JoinedBootstrap(new Follower(own, proofs, timeout, leader));
    }

    /** It takes over the listener, also if it throws. */
    GuestBootstrap lead(Claim own, Proofs proofs, ServerSocketChannel listener, boolean invited) throws IOException {
        try {
            return new JoinedBootstrap(new Leader(own, proofs, timeout, listener, invited));
        } catch (IOException e) {
            listener.close();
            throw e;
        }
    }

    static boolean isLocal(InetAddress address) {
        try {
            return address.isLoopbackAddress() || NetworkInterface.getByInetAddress(address) != null;
        } catch (SocketException _) {
            return false;
        }
    }

    private record NamedHost(String name, int port, String place) implements Follower.Destination {
        @Override
        public List<InetAddress> hosts() throws UnknownHostException {
            return List.of(InetAddress.getAllByName(name));
        }

        List<InetAddress> hostsIfKnown() {
            try {
                return hosts();
            } catch (UnknownHostException _) {
                return List.of();
            }
        }

        boolean meansOneAddress() {
            return name.equalsIgnoreCase("localhost") || name.contains(":") || name.matches("[0-9.]+");
        }
    }
}
