package io.jmpi.core.comm;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jmpi.Buf;
import io.jmpi.Datatype;
import io.jmpi.ErrorClass;
import io.jmpi.Intercomm;
import io.jmpi.MpiException;
import io.jmpi.core.identity.Acquaintances;
import io.jmpi.core.identity.Identity;
import io.jmpi.spi.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;

/**
 * Makes an intercommunicator of two groups whose leaders have a line to each other. It goes in rounds: the leaders swap a line of text
 * for each of their ranks, and pass on what they get. The first round names the processes and their ids. If those are of several
 * jobs, three more compare their settings, bring each the others' addresses, and say that all can be called. A line that starts with
 * {@code !} is a failure, which all ranks of both groups then throw.
 */
public final class Meeting {
    private static final String FAILURE = "!";

    private final Communicator local;
    private final String name;
    private final int leader;
    private final UnaryOperator<byte[]> line;
    private final Acquaintances known;

    /** Whether a revocation has kept the leader from passing on an answer. */
    private boolean revoked;

    /** @param line called on the leader alone: it gives the other leader some bytes, and returns that one's */
    public Meeting(Communicator local, String name, int leader, UnaryOperator<byte[]> line) {
        local.requireOneGroup(name);
        local.check.rank(name, name.equals(Bridging.NAME) ? "leader" : "root", leader, local.size());
        this.local = local;
        this.name = name;
        this.leader = leader;
        this.line = line;
        known = local.job().acquaintances();
    }

    /** Collective over both groups. */
    public Intercomm hold() {
        Offers offers = together(() -> Splitting.gather(local, 0, 0, Offers.Wish.NO_SHEET));
        int[] members = offers.alike(0, local.size());
        int[] peers = offers.peersOf(members);
        int[] ids = offers.idsOf(members);
        List<Identity> all = new ArrayList<>();
        StringBuilder roster = new StringBuilder();
        for (int member = 0; member < peers.length; member++) {
            all.add(known.identityOf(peers[member]));
            roster.append(ids[member]).append(' ').append(all.getLast()).append('\n');
        }
        List<String> theirs = checked(swap(roster.toString()));
        int[] remoteIds = new int[theirs.size()];
        Set<Identity> own = new HashSet<>(all);
        for (int member = 0; member < remoteIds.length; member++) {
            String[] words = theirs.get(member).split(" ", 2);
            remoteIds[member] = Integer.parseInt(words[0]);
            all.add(Identity.parse(words[1]));
            if (own.contains(all.getLast())) {
                throw local.check.error(
                        ErrorClass.GROUP, name, "rank " + all.getLast().rank() + " of the world is in both groups");
            }
        }
        if (all.stream().anyMatch(each -> each.session() != all.getFirst().session())) {
            introduce(all);
        }
        int[] remotePeers =
                all.stream().skip(peers.length).mapToInt(known::peerOf).toArray();
        Intercomm made = Intercommunicator.of(local, peers, ids, remotePeers, remoteIds);
        if (revoked) {
            made.revoke();
        }
        return made;
    }

    private void introduce(List<Identity> all) {
        List<String[]> terms = round(() -> loopback() + " " + known.terms()).stream()
                .map(each -> each.split(" ", 2))
                .toList();
        for (String[] each : terms) {
            if (!each[1].equals(terms.getFirst()[1])) {
                String detail = "the jobs must have the same settings for collectives and checks, but one has "
                        + terms.getFirst()[1] + " and another " + each[1];
                throw local.check.error(ErrorClass.PORT, name, detail);
            }
        }
        boolean beyondHost = terms.stream().anyMatch(each -> !each[0].equals(terms.getFirst()[0]));
        List<String> cards = round(() -> Base64.getEncoder().encodeToString(known.card(beyondHost)));
        round(() -> {
            for (int i = 0; i < all.size(); i++) {
                known.introduce(all.get(i), Base64.getDecoder().decode(cards.get(i)));
            }
            return "ready";
        });
    }

    /** The same word on processes that have one loopback interface. */
    private String loopback() {
        try {
            return Files.readString(Path.of("/proc/sys/kernel/random/boot_id")).strip()
                    + Files.readSymbolicLink(Path.of("/proc/self/ns/net"));
        } catch (IOException _) {
            return local.hostName();
        }
    }

    /** Returns the line of each rank: first those of this group, and then the others. */
    private List<String> round(Supplier<String> mine) {
        String text;
        try {
            text = mine.get();
        } catch (MpiException e) {
            text = lineOf(e);
        }
        Buf<byte[]> line = Buf.of((oneLine(text) + "\n").getBytes(UTF_8));
        byte[] own = together(() -> local.allgathered(line)).array();
        String ours = new String(own, UTF_8);
        return checked(ours + swap(ours));
    }

    /** A step of this group before a swap. If a death or a revocation ends it, the other group gets that in the swap. */
    private <T> T together(Supplier<T> step) {
        try {
            return step.get();
        } catch (MpiException e) {
            if (e.isRecoverable() && local.rank() == leader) {
                var _ = answerTo(lineOf(e));
            }
            throw e;
        }
    }

    private String swap(String ours) {
        if (local.rank() != leader) {
            return new String(local.broadcasted(null, Datatype.BYTE, leader), UTF_8);
        }
        byte[] theirs = answerTo(ours);
        try {
            var _ = local.broadcasted(Buf.of(theirs), Datatype.BYTE, leader);
        } catch (MpiException e) {
            // The other group goes on, so it must hear of this in the next swap, or on the intercommunicator.
            if (!e.isRecoverable()) {
                throw e;
            }
            revoked |= e.errorClass() == ErrorClass.REVOKED;
        }
        return new String(theirs, UTF_8);
    }

    private byte[] answerTo(String ours) {
        try {
            return line.apply(ours.getBytes(UTF_8));
        } catch (MpiException e) {
            return oneLine(lineOf(e)).getBytes(UTF_8);
        }
    }

    private static String lineOf(MpiException failure) {
        return FAILURE + failure.errorClass() + " " + Failure.of(failure).detail();
    }

    private static String oneLine(String text) {
        return text.replace('\n', ' ').replace('\r', ' ');
    }

    private List<String> checked(String text) {
        List<String> lines = text.lines().toList();
        for (String each : lines) {
            if (each.startsWith(FAILURE)) {
                String[] words = each.substring(FAILURE.length()).split(" ", 2);
                throw local.check.error(ErrorClass.valueOf(words[0]), name, words[1]);
            }
        }
        return lines;
    }
}
