package io.jmpi.core.shm;

import io.jmpi.core.memory.Memory;
import io.jmpi.core.transport.FrameSink;
import io.jmpi.core.transport.Inlet;
import java.lang.foreign.MemorySegment;

/** The reading end of a ring. Frames of kind 0 are the transport's own. */
final class RingReader implements Inlet {
    private final Words ring;
    private int slot;
    private long slotOffset = RingLayout.slotOffset(0);

    RingReader(MemorySegment ring) {
        this.ring = new Words(ring);
    }

    @Override
    public boolean hasFrame() {
        return (int) (ring.acquireLong(slotOffset) >>> 32) == slot + 1;
    }

    /** In a ring with several writers: whether every frame that one of them has begun is consumed. */
    boolean isDrained() {
        return (int) (ring.acquireLong(RingLayout.TAIL) >>> 32) == slot;
    }

    /** Consumes the frame that {@link #hasFrame} found, and returns whether the sink wants more. */
    boolean deliver(FrameSink sink, Lanes lanes) {
        long at = slotOffset;
        int header = (int) ring.getLong(at);
        long first = ring.getLong(at + RingLayout.FIRST);
        long second = ring.getLong(at + RingLayout.SECOND);
        long origin = ring.getLong(at + RingLayout.ORIGIN);
        int kind = header >>> 16;
        int bytes = header & 0xffff;
        int space = RingLayout.dataSpace(bytes);
        boolean more = true;
        if (kind != 0) {
            long payload = space == 0 ? at + RingLayout.INLINE : RingLayout.dataOffset((int) origin);
            more = sink.onFrame((int) (origin >>> 32), kind, first, second, ring.segment(), ring.at(payload), bytes);
        } else if (bytes == 0) {
            lanes.open((int) first, (int) (origin >>> 32));
        }
        consume((int) origin + space);
        return more;
    }

    @Override
    public int lengthIf(int kind, long first) {
        long at = slotOffset;
        int header = (int) ring.getLong(at);
        int bytes = header & 0xffff;
        return header >>> 16 == kind
                        && ring.getLong(at + RingLayout.FIRST) == first
                        && ring.getLong(at + RingLayout.SECOND) == bytes
                ? bytes
                : -1;
    }

    @Override
    public void take(Object array, long offset, int bytes) {
        long at = slotOffset;
        int data = (int) ring.getLong(at + RingLayout.ORIGIN);
        int space = RingLayout.dataSpace(bytes);
        if (Memory.isOneWord(array, offset, bytes)) {
            Memory.writeWord(ring.getLong(at + RingLayout.INLINE), array, offset);
        } else if (bytes > 0) {
            long payload = space == 0 ? at + RingLayout.INLINE : RingLayout.dataOffset(data);
            Memory.write(ring.segment(), ring.at(payload), array, offset, bytes);
        }
        consume(data + space);
    }

    /** Release order keeps the frame's reads from seeing a writer's next lap. */
    private void consume(int dataEnd) {
        slotOffset = RingLayout.slotOffset(++slot);
        ring.releaseLong(RingLayout.HEAD, RingLayout.pair(slot, dataEnd));
    }
}
