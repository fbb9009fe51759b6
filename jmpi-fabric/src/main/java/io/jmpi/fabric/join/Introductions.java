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
 * and its addresses. A task that cannot join adds the word {@code failed} and the cause instead. The user's key may be
 * empty; if not, it is mixed with that secret.
 */
public final class Introductions {
    private static final int SECRET_BYTES = 32;

    private static final String FAILED = "failed";

    private final String release;
    private final int rank;
    private final Rendezvous rendezvous;

    public Introductions(String release, int rank, Rendezvous rendezvous) {
        this.release = release;
        this.rank = rank;
        this.rendezvous = rendezvous;
    }

    /** Lets the other tasks out of the rendezvous, and tells them why. */
    public void decline(Exception cause) {
        try {
            var _ = allGather(" " + FAILED + " " + cause.getMessage());
        } catch (MpiException e) {
            cause.addSuppressed(e);
        }
    }

    /** As rank 0, which has those addresses. It takes over the listener, also if it throws. */
    public GuestBootstrap lead(Joiner joiner, byte[] userKey, ServerSocketChannel listener, List<InetAddress> hosts)
            throws IOException {
        try {
            byte[] secret = new byte[SECRET_BYTES];
            new SecureRandom().nextBytes(secret);
            StringJoiner invitation =
                    new StringJoiner(" ", " ", "").add(HexFormat.of().formatHex(secret));
            invitation.add(Integer.toString(((InetSocketAddress) listener.getLocalAddress()).getPort()));
            for (InetAddress host : hosts) {
                invitation.add(InetAddress.getByAddress(host.getAddress()).getHostAddress()); // without its scope
            }
            int size = exchange(invitation.toString()).size();
            if (size == 1) {
                listener.close();
                return Joiner.alone();
            }
            Proofs proofs = proofs(secret, userKey);
            return joiner.lead(joiner.claim(0, size, proofs), proofs, listener, true);
        } catch (IOException | RuntimeException | Error e) {
            listener.close();
            throw e;
        }
    }

    public GuestBootstrap follow(Joiner joiner, byte[] userKey) throws IOException {
        List<List<String>> tasks = exchange("");
        List<String> words = tasks.getFirst();
        Proofs proofs;
        Invitation leader;
        try {
            proofs = proofs(HexFormat.of().parseHex(words.get(3)), userKey);
            // An address that this host has too is a bridge's, unless the leader is on this host.
            List<InetAddress> hosts = words.stream()
                    .skip(5)
                    .map(InetAddress::ofLiteral)
                    .sorted(Comparator.comparing(Joiner::isLocal))
                    .toList();
            leader = new Invitation(hosts, Integer.parseInt(words.get(4)));
        } catch (IllegalArgumentException | IndexOutOfBoundsException _) {
            throw mistake("the rendezvous has changed the string of rank 0");
        }
        return joiner.follow(joiner.claim(rank, tasks.size(), proofs), proofs, leader);
    }

    private static Proofs proofs(byte[] secret, byte[] userKey) {
        return new Proofs(Messages.pack(List.of(secret, userKey)));
    }

    /** Returns each rank's words. */
    private List<List<String>> exchange(String invitation) {
        @Nullable String[] all = allGather(invitation);
        if (all.length > JoinAddress.MOST_RANKS) {
            throw mistake("a job with no launcher has at most " + JoinAddress.MOST_RANKS + " ranks, not " + all.length);
        }
        List<List<String>> tasks = new ArrayList<>();
        for (String text : all) {
            List<String> words = text == null ? List.of() : List.of(text.strip().split(" ", -1));
            if (words.size() < 3
                    || !words.getFirst().equals("jmpi")
                    || !words.get(2).matches("-?[0-9]{1,9}")) {
                throw mistake("the rendezvous has returned a string that no call of Mpi.join gave it");
            } else if (!words.get(1).equals(release)) {
                throw mistake("rank " + words.get(2) + " runs jmpi " + words.get(1) + ", but this one " + release);
            }
            if (words.size() > 4 && words.get(3).equals(FAILED)) {
                throw mistake(
                        "rank " + words.get(2) + " cannot start: " + String.join(" ", words.subList(4, words.size())));
            } else if (rankOf(words) < 0) {
                throw mistake("a rank is a number from 0, not " + words.get(2));
            }
            tasks.add(words);
        }
        tasks.sort(Comparator.comparingInt(Introductions::rankOf));
        for (int i = 1; i < tasks.size(); i++) {
            if (rankOf(tasks.get(i)) == rankOf(tasks.get(i - 1))) {
                throw mistake("rank " + rankOf(tasks.get(i)) + " is claimed twice");
            }
        }
        for (int i = 0; i <= Math.max(rank, tasks.size() - 1); i++) {
            if (i == tasks.size() || rankOf(tasks.get(i)) != i) {
                throw mistake("rank " + i + " is missing among the " + tasks.size() + " tasks of the rendezvous");
            }
        }
        return tasks;
    }

    private static int rankOf(List<String> words) {
        return Integer.parseInt(words.get(2));
    }

    private String[] allGather(String ending) {
        String[] all;
        try {
            all = rendezvous.allGather("jmpi " + release + " " + rank + ending);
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

    private MpiException mistake(String text) {
        return new MpiException(ErrorClass.ARG, "rank " + rank + " cannot join its job: " + text);
    }

    private record Invitation(List<InetAddress> hosts, int port) implements Follower.Destination {
        @Override
        public boolean wasListening() {
            return true;
        }

        @Override
        public String place() {
            return "port " + port + " of "
                    + String.join(
                            " or ",
                            hosts.stream().map(InetAddress::getHostAddress).toList());
        }
    }
}
