package io.jmpi.core.window;

/**
 * Memory that a rank exposes.
 *
 * @param address where it starts in the window: zero, unless the window is dynamic
 * @param base as in {@link io.jmpi.core.memory.Memory}
 */
record WindowRegion(long address, Object base, long offset, long bytes) {
    boolean holds(long start, long length) {
        return start >= address && length >= 0 && length <= bytes - (start - address);
    }

    /** The offset in the base of a place in the window. */
    long offsetOf(long place) {
        return offset + (place - address);
    }
}
