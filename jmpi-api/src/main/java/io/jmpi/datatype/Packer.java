package io.jmpi.datatype;

import java.lang.foreign.MemorySegment;

/**
 * Data whose bytes in memory are not its bytes in a message. Positions and lengths count message bytes, and any range
 * may be asked for, in any order.
 */
public abstract class Packer {
    public abstract void pack(long position, MemorySegment to, long toOffset, long bytes);

    public abstract void unpack(MemorySegment from, long fromOffset, long position, long bytes);

    /** The memory underneath: a segment, or an array of primitives, rows or records. */
    public abstract Object storage();

    /** Adds the memory of a range. The runtime's own packers hold none of the program's. */
    void cover(long position, long bytes, Coverage into) {}

    /** False only if no byte of memory has two positions. */
    boolean mayRepeat() {
        return false;
    }
}
