package io.jmpi.core.memory;

import java.lang.foreign.MemorySegment;

/** Data that has arrived, and lies in memory of jmpi's own. */
public interface Payload {
    /** Copies to a base, as {@link Memory#write} does. */
    void copyTo(long at, Object base, long offset, long bytes);

    static Payload of(MemorySegment segment) {
        return (at, base, offset, bytes) -> Memory.write(segment, at, base, offset, bytes);
    }
}
