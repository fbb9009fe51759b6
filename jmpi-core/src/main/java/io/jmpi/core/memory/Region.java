package io.jmpi.core.memory;

import io.jmpi.jni.ArrayAccess;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;

/**
 * Plain, ordered and atomic access to a piece of jmpi's own native memory, by offset.
 *
 * <p>Where native access is enabled, it goes through one constant segment that spans the address space, so that the JIT
 * folds the checks away. That is safe because offsets come from fixed layouts and masked positions, and the memory
 * either belongs to an automatic arena, which this object keeps alive, or is freed by its owner after its last use.
 */
public final class Region implements Payload {
    private static final VarHandle INT = ValueLayout.JAVA_INT.varHandle().withInvokeExactBehavior();
    private static final VarHandle LONG = ValueLayout.JAVA_LONG.varHandle().withInvokeExactBehavior();
    private static final boolean UNCHECKED = Region.class.getModule().isNativeAccessEnabled();

    @SuppressWarnings("restricted")
    private static final MemorySegment EVERYTHING =
            UNCHECKED ? MemorySegment.NULL.reinterpret(Long.MAX_VALUE) : MemorySegment.NULL;

    private final MemorySegment memory;
    private final long address;
    private final boolean library;

    public Region(MemorySegment memory) {
        this(memory, false);
    }

    /** With the JNI {@code library}, copies of arrays go through that. */
    public Region(MemorySegment memory, boolean library) {
        this.library = library;
        this.memory = memory;
        address = memory.address();
    }

    /** With {@link #at}, where an offset is for a bulk copy. */
    public MemorySegment segment() {
        return UNCHECKED ? EVERYTHING : memory;
    }

    public long at(long offset) {
        return UNCHECKED ? address + offset : offset;
    }

    public long address(long offset) {
        return address + offset;
    }

    public MemorySegment slice(long offset, long bytes) {
        return memory.asSlice(offset, bytes);
    }

    public void copyFrom(Object base, long offset, long at, long bytes) {
        int kind = library ? Memory.nativeKind(base, offset, bytes) : -1;
        if (kind >= 0) {
            ArrayAccess.read(base, kind, offset, address + at, bytes);
        } else {
            Memory.read(base, offset, segment(), at(at), bytes);
        }
    }

    @Override
    public void copyTo(long at, Object base, long offset, long bytes) {
        int kind = library ? Memory.nativeKind(base, offset, bytes) : -1;
        if (kind >= 0) {
            ArrayAccess.write(address + at, base, kind, offset, bytes);
        } else {
            Memory.write(segment(), at(at), base, offset, bytes);
        }
    }

    public void clear() {
        memory.fill((byte) 0);
    }

    public long getLong(long offset) {
        return segment().get(ValueLayout.JAVA_LONG_UNALIGNED, at(offset));
    }

    public void setLong(long offset, long value) {
        segment().set(ValueLayout.JAVA_LONG_UNALIGNED, at(offset), value);
    }

    public long acquireLong(long offset) {
        return (long) LONG.getAcquire(segment(), at(offset));
    }

    public void releaseLong(long offset, long value) {
        LONG.setRelease(segment(), at(offset), value);
    }

    public boolean compareAndSetLong(long offset, long expected, long value) {
        return (boolean) LONG.compareAndSet(segment(), at(offset), expected, value);
    }

    public int acquireInt(long offset) {
        return (int) INT.getAcquire(segment(), at(offset));
    }

    public void releaseInt(long offset, int value) {
        INT.setRelease(segment(), at(offset), value);
    }

    public boolean compareAndSetInt(long offset, int expected, int value) {
        return (boolean) INT.compareAndSet(segment(), at(offset), expected, value);
    }

    public int getAndSetInt(long offset, int value) {
        return (int) INT.getAndSet(segment(), at(offset), value);
    }

    public int getAndAddInt(long offset, int change) {
        return (int) INT.getAndAdd(segment(), at(offset), change);
    }
}
