package io.jmpi.core.shm;

import io.jmpi.core.memory.Region;
import java.util.BitSet;

/**
 * Gets a rank's inbox going again after a writer has died between claiming a slot and publishing it. A slot does not say who has
 * claimed it. So in a job that survives, a rank marks in its own mailbox which inbox it is writing to: before the claim, which is a
 * full fence, and until after the release of the slot. If no living rank has the mark, and the slot is still not published after
 * that look, it is a dead rank's.
 */
final class InboxRepair {
    private final Host host;
    private final RingReader rings;
    private final BitSet members;

    /** A writer to a peer's inbox that sets the mark. */
    static final class Writer extends RingWriter {
        private final Mailbox own;
        private final int peer;

        private Writer(Host host, int peer) {
            super(host.mailbox(peer), 0, host.rank());
            own = host.own();
            this.peer = peer;
        }

        @Override
        boolean tryWrite(int kind, long first, long second, Object base, long offset, int bytes) {
            own.setWritingTo(peer);
            try {
                return super.tryWrite(kind, first, second, base, offset, bytes);
            } finally {
                own.setWritingTo(-1);
            }
        }

        @Override
        int tryWritePieces(int kind, Object base, long offset, int bytes, int pieceBytes) {
            own.setWritingTo(peer);
            try {
                return super.tryWritePieces(kind, base, offset, bytes, pieceBytes);
            } finally {
                own.setWritingTo(-1);
            }
        }
    }

    /** No slot from this one on can be a dead rank's. */
    private final int end;

    /** For a death that has just been seen, and all before it. */
    InboxRepair(Host host, RingReader rings) {
        this.host = host;
        this.rings = rings;
        members = host.members();
        end = (int) (rings.inboxTail() >>> 32);
    }

    static RingWriter writerTo(Host host, int peer) {
        return new Writer(host, peer);
    }

    boolean isDone() {
        return (int) (rings.inboxHead() >>> 32) - end >= 0;
    }

    /** Unless it is done, and not during a poll. Returns whether it has filled the next slot with a frame that says nothing. */
    boolean mend() {
        for (int peer = members.nextSetBit(0); peer >= 0; peer = members.nextSetBit(peer + 1)) {
            Mailbox writer = host.mailbox(peer);
            if (!writer.hasDied() && writer.isWritingTo(host.rank())) {
                return false;
            }
        }
        Region memory = host.own().region();
        long head = rings.inboxHead();
        long tail = rings.inboxTail();
        int stamp = (int) (head >>> 32) + 1;
        long slot = Mailbox.ringOffset(0) + RingLayout.slotOffset(stamp - 1);
        if ((int) (memory.acquireLong(slot) >>> 32) == stamp) {
            return false;
        }
        // The space of its payload goes back with the next frame's, or now if there is none.
        int data = (int) ((int) (tail >>> 32) == stamp ? tail : head);
        memory.setLong(slot + RingLayout.ORIGIN, RingLayout.pair(host.rank(), data));
        memory.releaseLong(slot, RingLayout.pair(stamp, 1));
        return true;
    }
}
