package io.jmpi.core.shm;

import io.jmpi.core.memory.Region;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/** Native copies of short tables. They share pages, since each allocation of its own would cost the collector a cleaner. */
final class LibraryWords {
    private static final long PAGE = 4096;

    /** What is left of the latest page. Under this object's monitor. */
    private MemorySegment rest = MemorySegment.NULL;

    Region copyOf(long[] words) {
        long bytes = (long) words.length * Long.BYTES;
        Region region = new Region(take(bytes), true);
        region.copyFrom(words, 0, 0, bytes);
        return region;
    }

    private synchronized MemorySegment take(long bytes) {
        if (rest.byteSize() < bytes) {
            rest = Arena.ofAuto().allocate(Math.max(PAGE, bytes), Long.BYTES);
        }
        MemorySegment taken = rest.asSlice(0, bytes);
        rest = rest.asSlice(bytes);
        return taken;
    }
}
