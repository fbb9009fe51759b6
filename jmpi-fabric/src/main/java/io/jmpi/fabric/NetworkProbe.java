package io.jmpi.fabric;

import io.jmpi.core.bootstrap.Bootstrap;
import io.jmpi.core.settings.Settings;
import io.jmpi.fabric.join.Sockets;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.nio.channels.UnsupportedAddressTypeException;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/**
 * Finds which of this host's addresses reach other hosts, since a libfabric endpoint has only one. A rank dials all addresses
 * of two ranks on other hosts. The kernel completes those connections by itself, and nothing is sent over them.
 */
final class NetworkProbe {
    private static final String NAME = "probe";
    private static final long PATIENCE_NANOS = TimeUnit.SECONDS.toNanos(2);

    /** For the other networks, once one has connected. */
    private static final long GRACE_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    private static final List<String> INTERFACE_VARIABLES =
            List.of("FI_TCP_IFACE", "FI_SOCKETS_IFACE", "FI_VERBS_IFACE");

    private NetworkProbe() {}

    /** All ranks of a job that spans hosts call it. Returns none if nothing connects, or if there is no choice to make. */
    static Set<InetAddress> run(Settings settings, Bootstrap bootstrap, BitSet neighbours, LibfabricUse use)
            throws IOException {
        boolean chooses = use != LibfabricUse.NEVER
                && settings.get(FabricSettings.INTERFACE).isAny();
        for (String variable : INTERFACE_VARIABLES) {
            chooses &= System.getenv(variable) == null;
        }
        int rank = bootstrap.rank();
        TcpListener own = chooses ? TcpListener.open(settings, rank, 2 * bootstrap.size(), false) : null;
        try {
            bootstrap.put(NAME, own == null ? new byte[0] : new TcpAddress(0, rank, own.port(), own.hosts()).encode());
            bootstrap.fence();
            Set<InetAddress> connecting = own == null || own.hosts().size() == 1
                    ? Set.of()
                    : reachPartners(bootstrap, neighbours, own.hosts());
            bootstrap.fence();
            return connecting;
        } finally {
            if (own != null) {
                Sockets.discard(own.channel());
            }
        }
    }

    /** The nearest rank of another host in each direction, so that a link between just two hosts does not count. */
    private static Set<InetAddress> reachPartners(Bootstrap bootstrap, BitSet neighbours, List<InetAddress> own)
            throws IOException {
        int next = neighbours.nextClearBit(bootstrap.rank());
        next = next < bootstrap.size() ? next : neighbours.nextClearBit(0);
        int previous = neighbours.previousClearBit(bootstrap.rank());
        previous = previous >= 0 ? previous : neighbours.previousClearBit(bootstrap.size() - 1);
        Set<InetAddress> connecting = reach(bootstrap.get(next, NAME), own);
        if (previous != next && connecting.size() > 1) {
            Set<InetAddress> common = reach(bootstrap.get(previous, NAME), own);
            common.retainAll(connecting);
            return common.isEmpty() ? connecting : common;
        }
        return connecting;
    }

    /** Returns the near ends of the connections that are made. */
    private static Set<InetAddress> reach(byte[] name, List<InetAddress> own) throws IOException {
        Set<InetAddress> connecting = new HashSet<>();
        TcpAddress partner = TcpAddress.decode(name);
        if (partner == null) {
            return connecting;
        }
        List<SocketChannel> attempts = new ArrayList<>();
        try (Selector selector = Selector.open()) {
            for (InetAddress host : partner.hosts()) {
                if (!own.contains(host)) { // such as a bridge's, which would lead back here
                    attempts.add(SocketChannel.open());
                    dial(attempts.getLast(), new InetSocketAddress(host, partner.port()), selector);
                }
            }
            long deadline = System.nanoTime() + PATIENCE_NANOS;
            while (!settle(attempts, connecting) && deadline - System.nanoTime() > 0) {
                long now = System.nanoTime();
                deadline = connecting.isEmpty() ? deadline : now + Math.min(deadline - now, GRACE_NANOS);
                selector.select(Math.max(1, TimeUnit.NANOSECONDS.toMillis(deadline - now)));
            }
        } finally {
            for (SocketChannel attempt : attempts) {
                Sockets.discard(attempt);
            }
        }
        return connecting;
    }

    private static void dial(SocketChannel channel, InetSocketAddress address, Selector selector) {
        try {
            channel.configureBlocking(false).register(selector, SelectionKey.OP_CONNECT);
            channel.connect(address);
        } catch (IOException | UnsupportedAddressTypeException _) {
            Sockets.discard(channel);
        }
    }

    /** Closes those that have ended, and returns whether all have. */
    private static boolean settle(List<SocketChannel> attempts, Set<InetAddress> connecting) {
        boolean ended = true;
        for (SocketChannel attempt : attempts) {
            try {
                if (attempt.isOpen() && attempt.finishConnect()) {
                    connecting.add(((InetSocketAddress) attempt.getLocalAddress()).getAddress());
                    attempt.close();
                }
            } catch (IOException _) {
                Sockets.discard(attempt);
            }
            ended &= !attempt.isOpen();
        }
        return ended;
    }
}
