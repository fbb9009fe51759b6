package io.jmpi.fabric.join;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.Rendezvous;
import io.jmpi.core.bootstrap.GuestBootstrap;
import io.jmpi.core.bootstrap.JoinAddress;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * Joins through another engine. Each task's string is {@code jmpi RELEASE RANK}, and rank 0 adds a random secret, its port
 * and its addresses.
 */
public final class Introductions {
    private static final int SECRET_BYTES = 32;

    private final Joiner joiner;
    private final Rendezvous rendezvous;
    private final byte[] userKey;

    /** The user's key may be empty. If not, all ranks must have it too. */
    public Introductions(Joiner joiner, Rendezvous rendezvous, byte[] userKey) {
        this.joiner = joiner;
        this.rendezvous = rendezvous;
        this.userKey = userKey.clone();
    }

    /** As rank 0, which has those addresses. It takes over the listener, also if it throws. */
    public GuestBootstrap lead(ServerSocketChannel listener, List<InetAddress> hosts) throws IOException {
        try {
            byte[] secret = new byte[SECRET_BYTES];
            new SecureRandom().nextBytes(secret);
            StringJoiner invitation =
                    new StringJoiner(" ", " ", "").add(HexFormat.of().formatHex(secret));
            invitation.add(Integer.toString(((InetSocketAddress) listener.getLocalAddress()).getPort()));
            for (InetAddress host : hosts) {
                invitation.add(InetAddress.getByAddress(host.getAddress()).getHostAddress()); // without its scope
            }
            int size = exchange(0, invitation.toString()).size();
            if (size == 1) {
                listener.close();
                return Joiner.alone();
            }
            Proofs proofs = proofs(secret);
            return joiner.lead(joiner.claim(0, size, proofs), proofs, listener);
        } catch (IOException | RuntimeException | Error e) {
            listener.close();
            throw e;
        }
    }

    public GuestBootstrap follow(int rank) throws IOException {
        if (rank < 0) {
            throw new MpiException(ErrorClass.RANK, "a rank is a number from 0, not " + rank);
        }
        List<List<String>> tasks = exchange(rank, "");
        List<String> words = tasks.getFirst();
        Proofs proofs;
        Invitation leader;
        try {
            proofs = proofs(HexFormat.of().parseHex(words.get(3)));
            // An address that this host has too is a bridge's, unless the leader is on this host.
            List<InetAddress> hosts = words.stream()
                    .skip(5)
                    .map(InetAddress::ofLiteral)
                    .sorted(Comparator.comparing(Joiner::isLocal))
                    .toList();
            leader = new Invitation(hosts, Integer.parseInt(words.get(4)));
        } catch (IllegalArgumentException | IndexOutOfBoundsException _) {
            throw mistake(rank, "the rendezvous has changed the string of rank 0");
        }
        return joiner.follow(joiner.claim(rank, tasks.size(), proofs), proofs, leader);
    }

    private Proofs proofs(byte[] secret) {
        return new Proofs(Messages.pack(List.of(secret, userKey)));
    }

    /** Returns each rank's words. */
    private List<List<String>> exchange(int rank, String invitation) {
        String mine = "jmpi " + joiner.release() + " " + rank + invitation;
        @Nullable String[] all = allGather(rank, mine);
        if (all.length > JoinAddress.MOST_RANKS) {
            throw mistake(
                    rank, "a job with no launcher has at most " + JoinAddress.MOST_RANKS + " ranks, not " + all.length);
        }
        List<List<String>> tasks = new ArrayList<>();
        for (String text : all) {
            List<String> words = text == null ? List.of() : List.of(text.strip().split(" ", -1));
            if (words.size() < 3
                    || !words.getFirst().equals("jmpi")
                    || !words.get(2).matches("[0-9]{1,9}")) {
                throw mistake(rank, "the rendezvous has returned a string that no call of Mpi.join gave it");
            } else if (!words.get(1).equals(joiner.release())) {
                throw mistake(
                        rank,
                        "rank " + words.get(2) + " runs jmpi " + words.get(1) + ", but this one " + joiner.release());
            }
            tasks.add(words);
        }
        tasks.sort(Comparator.comparingInt(Introductions::rankOf));
        for (int i = 1; i < tasks.size(); i++) {
            if (rankOf(tasks.get(i)) == rankOf(tasks.get(i - 1))) {
                throw mistake(rank, "rank " + rankOf(tasks.get(i)) + " is claimed twice");
            }
        }
        for (int i = 0; i <= Math.max(rank, tasks.size() - 1); i++) {
            if (i == tasks.size() || rankOf(tasks.get(i)) != i) {
                throw mistake(rank, "rank " + i + " is missing among the " + tasks.size() + " tasks of the rendezvous");
            }
        }
        return tasks;
    }

    private static int rankOf(List<String> words) {
        return Integer.parseInt(words.get(2));
    }

    private String[] allGather(int rank, String mine) {
        String[] all;
        try {
            all = rendezvous.allGather(mine);
        } catch (Exception e) {
            boolean interrupted = e instanceof InterruptedException;
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
            throw new MpiException(
                    interrupted ? ErrorClass.INTERRUPTED : ErrorClass.OTHER,
                    "rank " + rank + " cannot join its job: the rendezvous threw " + e,
                    e);
        }
        return all == null ? new String[0] : all;
    }

    private static MpiException mistake(int rank, String text) {
        return new MpiException(ErrorClass.ARG, "rank " + rank + " cannot join its job: " + text);
    }

    private record Invitation(List<InetAddress> hosts, int port) implements Follower.Destination {
        @Override
        public String place() {
            return "port " + port + " of "
                    + String.join(
                            " or ",
                            hosts.stream().map(InetAddress::getHostAddress).toList());
        }
    }
}
