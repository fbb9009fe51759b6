package io.jmpi.core.shm;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;

/**
 * Plain, ordered and atomic access to a piece of shared memory, by offset.
 *
 * <p>Where native access is enabled, it goes through one constant segment that spans the address space, so that the JIT
 * folds the checks away. That is safe because offsets come from fixed layouts and masked positions, and the memory
 * belongs to an automatic arena, which this object keeps alive.
 */
final class Words {
    private static final VarHandle INT = ValueLayout.JAVA_INT.varHandle().withInvokeExactBehavior();
    private static final VarHandle LONG = ValueLayout.JAVA_LONG.varHandle().withInvokeExactBehavior();
    private static final boolean UNCHECKED = Words.class.getModule().isNativeAccessEnabled();

    @SuppressWarnings("restricted")
    private static final MemorySegment EVERYTHING =
            UNCHECKED ? MemorySegment.NULL.reinterpret(Long.MAX_VALUE) : MemorySegment.NULL;

    private final MemorySegment memory;
    private final long address;

    Words(MemorySegment memory) {
        this.memory = memory;
        address = memory.address();
    }

    /** With {@link #at}, where an offset is for a bulk copy. */
    MemorySegment segment() {
        return UNCHECKED ? EVERYTHING : memory;
    }

    long at(long offset) {
        return UNCHECKED ? address + offset : offset;
    }

    long address(long offset) {
        return address + offset;
    }

    void clear() {
        memory.fill((byte) 0);
    }

    long getLong(long offset) {
        return segment().get(ValueLayout.JAVA_LONG_UNALIGNED, at(offset));
    }

    void setLong(long offset, long value) {
        segment().set(ValueLayout.JAVA_LONG_UNALIGNED, at(offset), value);
    }

    long acquireLong(long offset) {
        return (long) LONG.getAcquire(segment(), at(offset));
    }

    void releaseLong(long offset, long value) {
        LONG.setRelease(segment(), at(offset), value);
    }

    boolean compareAndSetLong(long offset, long expected, long value) {
        return (boolean) LONG.compareAndSet(segment(), at(offset), expected, value);
    }

    int acquireInt(long offset) {
        return (int) INT.getAcquire(segment(), at(offset));
    }

    void releaseInt(long offset, int value) {
        INT.setRelease(segment(), at(offset), value);
    }

    boolean compareAndSetInt(long offset, int expected, int value) {
        return (boolean) INT.compareAndSet(segment(), at(offset), expected, value);
    }

    int getAndSetInt(long offset, int value) {
        return (int) INT.getAndSet(segment(), at(offset), value);
    }

    int getAndAddInt(long offset, int change) {
        return (int) INT.getAndAdd(segment(), at(offset), change);
    }
}
