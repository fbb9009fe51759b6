package io.jmpi.tests.p2p;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Datatype;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;

/** The places where a message of ints can live. Each view starts inside its memory, to expose a lost offset. */
enum Storage {
    ARRAY,
    HEAP_BUFFER,
    DIRECT_BUFFER,
    BIG_ENDIAN_HEAP_BUFFER,
    BIG_ENDIAN_DIRECT_BUFFER,
    HEAP_SEGMENT,
    CONFINED_SEGMENT,
    SHARED_SEGMENT,
    COMM_ARENA;

    private static final int MARGIN = 3;

    /** A view, with plain access to the same elements and to a margin on either side. */
    record Ints(Buf<int[]> buf, IntBuffer withMargins) {
        void set(int[] values) {
            withMargins.put(MARGIN, values);
        }

        /** Asserts the values, and that the margins were not written. */
        void assertHolds(int[] values, String what) {
            int[] expected = new int[values.length + 2 * MARGIN];
            System.arraycopy(values, 0, expected, MARGIN, values.length);
            int[] actual = new int[expected.length];
            withMargins.get(0, actual);
            assertArrayEquals(expected, actual, what);
        }
    }

    @SuppressWarnings("MustBeClosedChecker") // The caller closes it.
    Arena newArena(Comm comm) {
        return switch (this) {
            case SHARED_SEGMENT -> Arena.ofShared();
            case COMM_ARENA -> comm.newArena();
            default -> Arena.ofConfined();
        };
    }

    Ints allocate(Arena arena, int count) {
        int all = count + 2 * MARGIN;
        return switch (this) {
            case ARRAY -> {
                int[] array = new int[all];
                yield new Ints(Buf.of(array).slice(MARGIN, count), IntBuffer.wrap(array));
            }
            case HEAP_BUFFER -> ofBuffer(IntBuffer.allocate(all + 5).slice(5, all), count);
            case DIRECT_BUFFER ->
                ofBuffer(
                        ByteBuffer.allocateDirect(4 * all)
                                .order(ByteOrder.nativeOrder())
                                .asIntBuffer(),
                        count);
            case BIG_ENDIAN_HEAP_BUFFER -> ofBuffer(ByteBuffer.allocate(4 * all).asIntBuffer(), count);
            case BIG_ENDIAN_DIRECT_BUFFER ->
                ofBuffer(ByteBuffer.allocateDirect(4 * all).asIntBuffer(), count);
            case HEAP_SEGMENT ->
                ofSegment(MemorySegment.ofArray(new byte[4 * all + 1]).asSlice(1), count);
            case CONFINED_SEGMENT, SHARED_SEGMENT, COMM_ARENA ->
                ofSegment(arena.allocate(ValueLayout.JAVA_INT, all), count);
        };
    }

    private static Ints ofBuffer(IntBuffer buffer, int count) {
        return new Ints(Buf.of(buffer.duplicate().position(MARGIN).limit(MARGIN + count)), buffer);
    }

    private static Ints ofSegment(MemorySegment segment, int count) {
        return new Ints(
                Buf.of(segment.asSlice(4), Datatype.INT).slice(MARGIN - 1, count),
                segment.asByteBuffer().order(ByteOrder.nativeOrder()).asIntBuffer());
    }
}
