package io.jmpi.core.shm;

import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import io.jmpi.core.transport.FrameSink;
import java.lang.foreign.MemorySegment;

/** The reading end of a ring. Frames of kind 0 are the transport's own. */
final class RingReader {
    private final MemorySegment ring;
    private int slot;
    private long slotOffset = RingLayout.slotOffset(0);

    RingReader(MemorySegment ring) {
        this.ring = ring;
    }

    boolean hasFrame() {
        return (int) ((long) Words.LONG.getAcquire(ring, slotOffset) >>> 32) == slot + 1;
    }

    /** Consumes the frame that {@link #hasFrame} found, and returns whether the sink wants more. */
    boolean deliver(FrameSink sink, Lanes lanes) {
        long at = slotOffset;
        int header = (int) ring.get(JAVA_LONG_UNALIGNED, at);
        long first = ring.get(JAVA_LONG_UNALIGNED, at + RingLayout.FIRST);
        long second = ring.get(JAVA_LONG_UNALIGNED, at + RingLayout.SECOND);
        long origin = ring.get(JAVA_LONG_UNALIGNED, at + RingLayout.ORIGIN);
        int kind = header >>> 16;
        int bytes = header & 0xffff;
        int space = RingLayout.dataSpace(bytes);
        boolean more = true;
        if (kind != 0) {
            long payload = space == 0 ? at + RingLayout.INLINE : RingLayout.dataOffset((int) origin);
            more = sink.onFrame((int) (origin >>> 32), kind, first, second, ring, payload, bytes);
        } else if (bytes == 0) {
            lanes.open((int) first);
        }
        slotOffset = RingLayout.slotOffset(++slot);
        // Release order keeps the reads above from seeing a writer's next lap.
        Words.LONG.setRelease(ring, RingLayout.HEAD, RingLayout.pair(slot, (int) origin + space));
        return more;
    }
}
