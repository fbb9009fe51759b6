package io.jmpi.core.operation;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/** Temporary native memory for collectives, kept for reuse up to a bound. Under the engine's lock. */
final class ScratchPool {
    /** A cached schedule may hold on to a segment of this size. */
    static final long SMALLEST_BYTES = 4096;

    private static final int MOST_KEPT = 8;
    private static final long LARGEST_KEPT_BYTES = 64 << 20;
    private static final long ALIGNMENT = 64;

    private final List<MemorySegment> free = new ArrayList<>();

    MemorySegment take(long bytes) {
        for (int i = free.size() - 1; i >= 0; i--) {
            if (free.get(i).byteSize() >= bytes) {
                return free.remove(i);
            }
        }
        if (!free.isEmpty()) {
            free.removeFirst(); // the new one serves whatever this one did
        }
        long rounded = bytes > LARGEST_KEPT_BYTES ? bytes : Long.highestOneBit(Math.max(bytes, SMALLEST_BYTES) * 2 - 1);
        return Arena.ofAuto().allocate(rounded, ALIGNMENT);
    }

    void giveBack(MemorySegment segment) {
        if (free.size() < MOST_KEPT && segment.byteSize() <= LARGEST_KEPT_BYTES) {
            free.add(segment);
        }
    }
}
