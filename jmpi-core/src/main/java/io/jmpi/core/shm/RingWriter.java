package io.jmpi.core.shm;

import static io.jmpi.core.shm.RingLayout.DATA_BYTES;
import static io.jmpi.core.shm.RingLayout.SLOTS;
import static io.jmpi.core.shm.RingLayout.pair;

import io.jmpi.core.memory.Memory;
import io.jmpi.jni.Jni;
import java.lang.foreign.MemorySegment;

/** One rank's writing end of a ring. */
final class RingWriter {
    private static final int PREFETCH_PERIOD = 4;
    private static final int PREFETCHED_SLOTS = 16;

    /** After shorter payloads it only delays the fence. */
    private static final int PREFETCHED_BYTES = 4096;

    private final Words ring;
    private final int sender;
    private final boolean shared;
    private final boolean prefetches;
    private long tail;
    private long knownHead;

    /** If the ring is {@code shared} with other writers, space is claimed by compare-and-set. It {@code prefetches} through the JNI library. */
    RingWriter(MemorySegment ring, int sender, boolean shared, boolean prefetches) {
        this.prefetches = prefetches;
        this.ring = new Words(ring);
        this.sender = sender;
        this.shared = shared;
    }

    boolean tryWrite(int kind, long first, long second, Object base, long offset, int bytes) {
        int space = RingLayout.dataSpace(bytes);
        int slot;
        int data;
        while (true) {
            if (shared) {
                // The head first: other writers may have moved the tail any distance from an older one.
                knownHead = ring.acquireLong(RingLayout.HEAD);
                tail = ring.acquireLong(RingLayout.TAIL);
            }
            long claimed = tail;
            slot = (int) (claimed >>> 32);
            data = (int) claimed;
            if ((data & (DATA_BYTES - 1)) + space > DATA_BYTES) {
                data = (data + DATA_BYTES) & -DATA_BYTES; // a payload is never split by the end of the area
            }
            if (!fits(slot, data + space)) {
                knownHead = ring.acquireLong(RingLayout.HEAD);
                if (!fits(slot, data + space)) {
                    return false;
                }
            }
            tail = pair(slot + 1, data + space);
            if (!shared || ring.compareAndSetLong(RingLayout.TAIL, claimed, tail)) {
                break;
            }
        }
        long at = RingLayout.slotOffset(slot);
        int published = 0; // the slot is claimed, so if the copy throws, it is published as padding
        try {
            // The reader polls this line, so it should be written in one go: a copy in between lets it be taken back.
            if (Memory.isOneWord(base, offset, bytes)) {
                long word = Memory.readWord(base, offset);
                ring.setLong(at + RingLayout.INLINE, word);
            } else if (bytes > 0) {
                long to = space == 0 ? at + RingLayout.INLINE : RingLayout.dataOffset(data);
                Memory.read(base, offset, ring.segment(), ring.at(to), bytes);
            }
            ring.setLong(at + RingLayout.FIRST, first);
            ring.setLong(at + RingLayout.SECOND, second);
            published = kind;
        } finally {
            ring.setLong(at + RingLayout.ORIGIN, pair(sender, data));
            ring.releaseLong(at, pair(slot + 1, published << 16 | bytes));
        }
        if (prefetches) {
            prefetch(slot + 1, data + space, space);
        }
        return true;
    }

    /**
     * Asks for the lines that the next frames will fill, which are in the reader's cache. Otherwise each frame waits for
     * its own, at the fence that follows it.
     */
    private void prefetch(int nextSlot, int nextData, int lastSpace) {
        if ((nextSlot & (PREFETCH_PERIOD - 1)) == 0) {
            int slots = Math.min(PREFETCHED_SLOTS, SLOTS - (nextSlot & (SLOTS - 1)));
            Jni.prefetchForWriting(ring.address(RingLayout.slotOffset(nextSlot)), slots);
        }
        int bytes = Math.min(PREFETCHED_BYTES, DATA_BYTES - (nextData & (DATA_BYTES - 1)));
        if (lastSpace >= PREFETCHED_BYTES && fits(nextSlot, nextData + bytes)) {
            Jni.prefetchForWriting(ring.address(RingLayout.dataOffset(nextData)), bytes / RingLayout.LINE);
        }
    }

    private boolean fits(int slot, int dataEnd) {
        return slot - (int) (knownHead >>> 32) < SLOTS && dataEnd - (int) knownHead <= DATA_BYTES;
    }
}
