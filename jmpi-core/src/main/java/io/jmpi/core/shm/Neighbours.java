package io.jmpi.core.shm;

import io.jmpi.core.transport.Transport;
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

    private final byte[] status = new byte[64];
    private int dead = -1;
    private long deadSince;

    Neighbours(Host host) {
        this.host = host;
        BitSet ranks = host.members();
        members = new int[ranks.cardinality()];
        for (int i = 0, rank = host.rank(); i < members.length; i++) {
            members[i] = rank;
            rank = ranks.nextSetBit(rank + 1) < 0 ? ranks.nextSetBit(0) : ranks.nextSetBit(rank + 1);
        }
    }

    /** A rank that died a while ago, or -1. */
    int findLost() {
        if (dead >= 0) {
            return System.nanoTime() - deadSince > Transport.LOSS_DELAY_NANOS ? dead : -1;
        }
        watchNext();
        for (int rank : members) {
            if (host.mailbox(rank).hasDied()) {
                dead = rank;
                deadSince = System.nanoTime();
                break;
            }
        }
        return -1;
    }

    private void watchNext() {
        long namespace = host.own().processNamespace();
        for (int i = 1; i < members.length && namespace != 0; i++) {
            Mailbox next = host.mailbox(members[i]);
            if (!next.hasLeft() && next.processNamespace() == namespace) {
                // It may have left, and exited, since the look above.
                if (hasEnded(next.process()) && !next.hasLeft()) {
                    next.markDead();
                }
                return;
            }
        }
    }

    /** A launcher may leave a dead rank unreaped. The state follows the name, which is in brackets. */
    private boolean hasEnded(int process) {
        String folder = "/proc/" + process;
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
