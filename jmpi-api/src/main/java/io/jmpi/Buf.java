package io.jmpi;

import io.jmpi.datatype.ElementType;
import io.jmpi.spi.BufView;
import io.jmpi.spi.Views;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;

/**
 * An immutable, typed view of the data that an operation reads or writes. It copies nothing.
 *
 * <p>A view of a NIO buffer covers its position to its limit at the time of the call, and moves neither. Values are
 * read and written in that buffer's byte order.
 *
 * @param <A> the array type of the elements, also over native memory, so that mismatched buffers do not compile
 */
public sealed interface Buf<A> permits BufView {
    /** The whole array. */
    static Buf<byte[]> of(byte[] array) {
        return BufView.ofArray(array, array.length, ElementType.BYTE);
    }

    /** The whole array. */
    static Buf<boolean[]> of(boolean[] array) {
        return BufView.ofArray(array, array.length, ElementType.BOOLEAN);
    }

    /** The whole array. */
    static Buf<char[]> of(char[] array) {
        return BufView.ofArray(array, array.length, ElementType.CHAR);
    }

    /** The whole array. */
    static Buf<short[]> of(short[] array) {
        return BufView.ofArray(array, array.length, ElementType.SHORT);
    }

    /** The whole array. */
    static Buf<int[]> of(int[] array) {
        return BufView.ofArray(array, array.length, ElementType.INT);
    }

    /** The whole array. */
    static Buf<long[]> of(long[] array) {
        return BufView.ofArray(array, array.length, ElementType.LONG);
    }

    /** The whole array. */
    static Buf<float[]> of(float[] array) {
        return BufView.ofArray(array, array.length, ElementType.FLOAT);
    }

    /** The whole array. */
    static Buf<double[]> of(double[] array) {
        return BufView.ofArray(array, array.length, ElementType.DOUBLE);
    }

    /** The buffer's remaining elements. */
    static Buf<byte[]> of(ByteBuffer buffer) {
        return BufView.ofBuffer(buffer, ByteOrder.nativeOrder(), ElementType.BYTE);
    }

    /** The buffer's remaining elements. */
    static Buf<char[]> of(CharBuffer buffer) {
        return BufView.ofBuffer(buffer, buffer.order(), ElementType.CHAR);
    }

    /** The buffer's remaining elements. */
    static Buf<short[]> of(ShortBuffer buffer) {
        return BufView.ofBuffer(buffer, buffer.order(), ElementType.SHORT);
    }

    /** The buffer's remaining elements. */
    static Buf<int[]> of(IntBuffer buffer) {
        return BufView.ofBuffer(buffer, buffer.order(), ElementType.INT);
    }

    /** The buffer's remaining elements. */
    static Buf<long[]> of(LongBuffer buffer) {
        return BufView.ofBuffer(buffer, buffer.order(), ElementType.LONG);
    }

    /** The buffer's remaining elements. */
    static Buf<float[]> of(FloatBuffer buffer) {
        return BufView.ofBuffer(buffer, buffer.order(), ElementType.FLOAT);
    }

    /** The buffer's remaining elements. */
    static Buf<double[]> of(DoubleBuffer buffer) {
        return BufView.ofBuffer(buffer, buffer.order(), ElementType.DOUBLE);
    }

    /**
     * The whole segment, as elements in native byte order, one every extent. If its arena is closed during an operation, the operation
     * fails and no memory is damaged. A confined segment is refused by non-blocking and persistent operations. Large
     * messages move fastest from {@link Comm#newArena()}.
     */
    static <A> Buf<A> of(MemorySegment segment, Datatype<A> type) {
        return BufView.ofSegment(segment, (ElementType<A>) type);
    }

    /** Elements of any type in a segment, the first with its origin at {@code byteOffset}. See {@link #as}. */
    static <A> Buf<A> of(MemorySegment segment, Datatype<A> type, long byteOffset, long count) {
        return of(segment, ElementType.BYTE).as(type, byteOffset, count);
    }

    /** Elements of any type, in the buffer's byte order, the first with its origin {@code byteOffset} past its position. */
    static <A> Buf<A> of(ByteBuffer buffer, Datatype<A> type, long byteOffset, long count) {
        return Views.ofBytes(buffer, type, byteOffset, count);
    }

    /** The whole array of records that hold primitives, enums and such records. A null element is sent as zeros, and a receive stores new records. */
    static <R extends Record> Buf<R[]> of(R[] records) {
        return Views.ofRecords(records);
    }

    /** The elements of a matrix of primitives, such as a {@code double[][]}, row after row. Rows may differ in length. */
    static <A> Buf<A> ofRows(A[] rows) {
        return Views.ofRows(rows);
    }

    /** The {@code count} elements at {@code offset}, {@code offset + stride} and so on. The stride may be negative. */
    Buf<A> strided(long offset, long count, long stride);

    /**
     * Lays {@code count} elements of a type over this view, one every extent, the first with its origin at this view's
     * element {@code offset}. All their data must lie inside this view, which must hold the primitive that the type is
     * made of, or bytes. Bytes take any type, in native byte order.
     */
    <B> Buf<B> as(Datatype<B> type, long offset, long count);

    /** Lays a type over this whole view, which must hold a whole number of its extents: {@code Buf.of(shorts).as(FLOAT16)}. */
    <B> Buf<B> as(Datatype<B> type);

    /** Copies the elements to the start of {@code into}, as a message would hold them, and returns {@link #bytes()}. */
    long pack(Buf<byte[]> into);

    /** Fills the elements from the start of {@code from}, and returns {@link #bytes()}. */
    long unpack(Buf<byte[]> from);

    /** As {@link #pack}, in MPI's portable form "external32": each primitive is big-endian, as a {@code DataOutput} writes it. */
    long packExternal(Buf<byte[]> into);

    /** As {@link #unpack}, from the form that {@link #packExternal} writes. */
    long unpackExternal(Buf<byte[]> from);

    /** The bytes that the elements take in a message, or when packed. */
    long bytes();

    /** The {@code count} elements that start at element {@code offset} of this view. */
    Buf<A> slice(long offset, long count);

    /** This view as blocks of these lengths, one for each rank, that follow each other from its start. */
    Blocks<A> blocks(long[] counts);

    /** As {@link #blocks(long[])}. */
    Blocks<A> blocks(int[] counts);

    /** This view as blocks of these lengths at these offsets, in elements. Blocks that are written must not overlap. */
    Blocks<A> blocks(long[] counts, long[] offsets);

    /** As {@link #blocks(long[], long[])}. */
    Blocks<A> blocks(int[] counts, int[] offsets);

    /** The number of elements. */
    long count();

    /** The type of the elements. */
    Datatype<A> type();
}
