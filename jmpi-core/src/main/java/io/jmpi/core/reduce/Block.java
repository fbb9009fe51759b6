package io.jmpi.core.reduce;

import io.jmpi.core.memory.Memory;
import io.jmpi.datatype.ElementType;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import org.jspecify.annotations.Nullable;

/** A temporary array. It belongs to one thread and means nothing between calls. */
final class Block {
    /** The elements to work on at a time, so that they stay in the first-level cache. */
    static final int ELEMENTS = 1024;

    /** The array is longer than that, so that it can share an index with the start of a caller's array. */
    static final int CAPACITY = 8 * ELEMENTS;

    static final int LEFT = 0;
    static final int RIGHT = 1;

    private static final ThreadLocal<@Nullable Block[]> BLOCKS = new ThreadLocal<>();

    private final Object array;
    private final MemorySegment segment;
    private final int[] widened;

    private Block(ElementType<?> type) {
        Class<?> element = type.arrayClass().componentType();
        array = Array.newInstance(element == boolean.class ? byte.class : element, CAPACITY);
        segment = Memory.segmentOf(array);
        widened = new int[type.size() < Integer.BYTES ? ELEMENTS : 0];
    }

    static Block ofThisThread(ElementType<?> type, int side) {
        @Nullable Block[] blocks = BLOCKS.get();
        if (blocks == null) {
            blocks = new Block[2 * ElementType.ALL.size()];
            BLOCKS.set(blocks);
        }
        int index = 2 * type.code() + side;
        Block block = blocks[index];
        if (block == null) {
            block = new Block(type);
            blocks[index] = block;
        }
        return block;
    }

    Object array() {
        return array;
    }

    void load(Object base, long offset, long bytes) {
        if (base instanceof MemorySegment from) {
            Memory.write(from, offset, array, 0, bytes);
        } else if (base.getClass() == array.getClass()) {
            Memory.copy(base, offset, array, 0, bytes);
        } else {
            Memory.read(base, offset, segment, 0, bytes);
        }
    }

    void store(Object base, long offset, long bytes) {
        if (base instanceof MemorySegment to) {
            Memory.read(array, 0, to, offset, bytes);
        } else if (base.getClass() == array.getClass()) {
            Memory.copy(array, 0, base, offset, bytes);
        } else {
            Memory.write(segment, 0, base, offset, bytes);
        }
    }

    /** The first elements as ints, on which the narrower types are computed. */
    int[] widen(int count) {
        if (array instanceof byte[] bytes) {
            for (int i = 0; i < count; i++) widened[i] = bytes[i];
        } else if (array instanceof short[] shorts) {
            for (int i = 0; i < count; i++) widened[i] = shorts[i];
        } else {
            char[] chars = (char[]) array;
            for (int i = 0; i < count; i++) widened[i] = chars[i];
        }
        return widened;
    }

    /** Takes back the ints that {@link #widen} gave out. */
    void narrow(int count) {
        if (array instanceof byte[] bytes) {
            for (int i = 0; i < count; i++) bytes[i] = (byte) widened[i];
        } else if (array instanceof short[] shorts) {
            for (int i = 0; i < count; i++) shorts[i] = (short) widened[i];
        } else {
            char[] chars = (char[]) array;
            for (int i = 0; i < count; i++) chars[i] = (char) widened[i];
        }
    }
}
