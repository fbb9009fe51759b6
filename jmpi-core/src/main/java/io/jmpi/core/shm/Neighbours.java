package io.jmpi.core.shm;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;

/**
 * Notices that a rank of this host has died. Each rank watches the process of the next that is still in the job, and
 * marks a death in the dead rank's mailbox, where all see it. So the cost does not grow with the number of ranks.
 */
final class Neighbours {
    private final Host host;

    /** This rank, and then the others in a ring. */
    private final int[] members;

    private final long delayNanos;
    private final BitSet reported = new BitSet();
    private int dead = -1;
    private long deadSince;

    /** It keeps each death to itself for {@code delayNanos}. */
    Neighbours(Host host, long delayNanos) {
        this.host = host;
        this.delayNanos = delayNanos;
        BitSet ranks = host.members();
        members = new int[ranks.cardinality()];
        for (int i = 0, rank = host.rank(); i < members.length; i++) {
            members[i] = rank;
            rank = ranks.nextSetBit(rank + 1) < 0 ? ranks.nextSetBit(0) : ranks.nextSetBit(rank + 1);
        }
    }

    /** A rank that died a while ago and has not been returned before, or -1. */
    int findDead() {
        if (dead < 0) {
            watchNext();
            for (int i = 0; i < members.length && dead < 0; i++) {
                if (!reported.get(members[i]) && host.mailbox(members[i]).hasDied()) {
                    dead = members[i];
                    deadSince = System.nanoTime();
                }
            }
        }
        int due = dead >= 0 && System.nanoTime() - deadSince >= delayNanos ? dead : -1;
        if (due >= 0) {
            reported.set(due);
            dead = -1;
        }
        return due;
    }

    private void watchNext() {
        for (int i = 1; i < members.length; i++) {
            Mailbox next = host.mailbox(members[i]);
            if (!next.hasLeft() && canWatch(host, next) && !checkDeath(host, next)) {
                return;
            }
        }
    }

    static boolean canWatch(Host host, Mailbox peer) {
        return peer.processNamespace() != 0
                && peer.processNamespace() == host.own().processNamespace();
    }

    /** Whether the peer has died. If that is news, it marks it. */
    static boolean checkDeath(Host host, Mailbox peer) {
        // Last, since it may leave and exit at any time.
        if (!peer.hasDied() && canWatch(host, peer) && hasEnded(peer.process()) && !peer.hasLeft()) {
            peer.markDead();
        }
        return peer.hasDied();
    }

    /** A launcher may leave a dead rank unreaped. The state follows the name, which is in brackets. */
    private static boolean hasEnded(int process) {
        String folder = "/proc/" + process;
        byte[] status = new byte[64];
        try (InputStream in = new FileInputStream(folder + "/stat")) {
            int end = in.read(status) - 3;
            while (end >= 0 && status[end] != ')') {
                end--;
            }
            return end >= 0 && status[end + 2] == 'Z';
        } catch (IOException e) {
            // This process may only have run out of descriptors.
            return Files.notExists(Path.of(folder));
        }
    }
}
