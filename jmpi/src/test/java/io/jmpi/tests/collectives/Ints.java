package io.jmpi.tests.collectives;

import static org.junit.jupiter.api.Assertions.fail;

import io.jmpi.Buf;
import io.jmpi.Datatype;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.util.function.IntUnaryOperator;

/** A buffer of ints between guard elements, in one of the kinds of memory that a {@link Buf} can view. */
final class Ints {
    enum Storage {
        ARRAY,
        SEGMENT,
        BIG_ENDIAN
    }

    static final IntUnaryOperator BLANK = _ -> -1;

    private static final int GUARD = 0x5a5a5a5a;

    final Buf<int[]> buf;
    private final IntBuffer memory;
    private final int offset;
    private final String description;

    Ints(Storage storage, int offset, int count, String description) {
        int capacity = offset + count + 1;
        this.offset = offset;
        this.description = description + ", " + count + " ints in " + storage + " at " + offset;
        memory = storage == Storage.ARRAY
                ? IntBuffer.allocate(capacity)
                : ByteBuffer.allocateDirect(capacity * Integer.BYTES)
                        .order(storage == Storage.SEGMENT ? ByteOrder.nativeOrder() : ByteOrder.BIG_ENDIAN)
                        .asIntBuffer();
        Buf<int[]> whole = switch (storage) {
            case ARRAY -> Buf.of(memory.array());
            case SEGMENT -> Buf.of(MemorySegment.ofBuffer(memory), Datatype.INT);
            case BIG_ENDIAN -> Buf.of(memory);
        };
        buf = whole.slice(offset, count);
    }

    void fill(IntUnaryOperator values) {
        for (int i = 0; i < memory.capacity(); i++) {
            memory.put(i, valueOrGuard(values, i - offset));
        }
    }

    void expect(IntUnaryOperator values) {
        for (int i = 0; i < memory.capacity(); i++) {
            int expected = valueOrGuard(values, i - offset);
            if (memory.get(i) != expected) {
                fail(description + ": element " + (i - offset) + " is " + memory.get(i) + ", not " + expected);
            }
        }
    }

    private int valueOrGuard(IntUnaryOperator values, int index) {
        return index >= 0 && index < buf.count() ? values.applyAsInt(index) : GUARD;
    }
}
