package io.jmpi;

import static io.jmpi.Datatype.DOUBLE;
import static io.jmpi.Datatype.INT;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

/** Types and views, with no communicator. */
class DatatypeTest {
    record Named(int id, String name) {}

    private static void assertRefused(ErrorClass expected, String words, Executable call) {
        MpiException failure = assertThrows(MpiException.class, call);
        assertEquals(expected, failure.errorClass(), failure::toString);
        assertTrue(failure.toString().contains(words), failure::toString);
    }

    @Test
    void badTypesAreRefused() {
        long[] one = {1};
        assertRefused(ErrorClass.COUNT, "count -1 is negative", () -> INT.contiguous(-1));
        assertRefused(ErrorClass.COUNT, "63 bits", () -> INT.vector(1L << 40, 1, 1L << 40));
        assertRefused(ErrorClass.ARG, "1 block lengths but 2 offsets", () -> INT.indexed(one, new long[2]));
        assertRefused(ErrorClass.ARG, "dimension 0", () -> INT.subarray(one, one, one, Datatype.Order.ROW_MAJOR));
        assertRefused(ErrorClass.TYPE, "Named.name", () -> Datatype.of(Named.class));
        assertRefused(ErrorClass.TYPE, "union", () -> Datatype.of(MemoryLayout.unionLayout(ValueLayout.JAVA_INT)));
        assertRefused(ErrorClass.TYPE, "address", () -> Datatype.of(ValueLayout.ADDRESS));
    }

    @Test
    void badViewsAreRefused() {
        Buf<int[]> ten = Buf.of(new int[10]);
        assertRefused(ErrorClass.COUNT, "bytes 4 to 44", () -> ten.as(INT.vector(4, 1, 3), 1, 1));
        assertRefused(ErrorClass.COUNT, "bytes -4 to 8", () -> ten.strided(1, 2, -2));
        assertRefused(ErrorClass.TYPE, "does not apply to int", () -> ten.as(DOUBLE.contiguous(2), 0, 1));
        assertRefused(ErrorClass.BUFFER, "row 1 is null", () -> Buf.ofRows(new int[][] {{1}, null}));
        assertRefused(ErrorClass.TYPE, "String", () -> Buf.ofRows(new String[1][1]));
        assertRefused(ErrorClass.TRUNCATE, "40 bytes", () -> ten.pack(Buf.of(new byte[39])));
        assertRefused(
                ErrorClass.BUFFER,
                "read-only",
                () -> ten.pack(Buf.of(ByteBuffer.allocate(40).asReadOnlyBuffer())));
        assertRefused(
                ErrorClass.COUNT,
                "extent is 16",
                () -> Buf.of(MemorySegment.ofArray(new long[3]), Datatype.pair(DOUBLE, INT)));
    }

    @Test
    void nestingHasALimit() {
        Datatype<int[]> type = INT;
        Buf<int[]> view = Buf.of(new int[2]);
        for (int depth = 0; depth < 64; depth++) {
            type = type.contiguous(1);
            view = depth < 8 ? view.strided(1, 2, -1) : view;
        }
        Datatype<int[]> deepest = type;
        Buf<int[]> deepestView = view;
        assertRefused(ErrorClass.TYPE, "at most 64 deep", () -> deepest.contiguous(1));
        assertRefused(ErrorClass.TYPE, "at most 8 deep", () -> deepestView.strided(1, 2, -1));
    }

    @Test
    void regularStridesAreNotWrittenOut() {
        Datatype<int[]> huge = INT.vector(1L << 25, 1, 2).vector(1L << 25, 1, 3);
        assertEquals(1L << 52, huge.size());
    }

    @Test
    void aTypeAppliesToANioBufferFromItsPosition() {
        IntBuffer ints = ByteBuffer.allocateDirect(24).asIntBuffer().put(new int[] {0, 1, 2, 3, 4, 5});
        byte[] packed = new byte[8];
        Buf.of(ints.position(1)).as(INT.indexed(1, new long[] {2, -1}), 2, 1).pack(Buf.of(packed));
        int[] values = new int[2];
        Buf.of(values).unpack(Buf.of(packed));
        assertArrayEquals(new int[] {5, 2}, values);
    }
}
