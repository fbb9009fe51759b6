package io.jmpi;

import io.jmpi.datatype.Constructors;
import io.jmpi.datatype.ElementType;
import io.jmpi.datatype.Layouts;
import io.jmpi.datatype.NumberTypes;
import io.jmpi.spi.Views;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * The type of a buffer's elements: a primitive, or a pattern of primitives that {@link Buf#as} lays over memory. A type
 * is immutable and belongs to no rank; it is neither committed nor freed. Types nest at most 64 deep.
 *
 * @param <A> the array type that holds such elements: {@code double[]} for doubles, wherever they are stored. For a
 *     record {@code R} it is {@code R[]}, and for a struct that has no Java class it is {@code MemorySegment}.
 */
public sealed interface Datatype<A> permits ElementType {
    /** {@code byte} elements. */
    Datatype<byte[]> BYTE = ElementType.BYTE;

    /** {@code boolean} elements. */
    Datatype<boolean[]> BOOLEAN = ElementType.BOOLEAN;

    /** {@code char} elements. */
    Datatype<char[]> CHAR = ElementType.CHAR;

    /** {@code short} elements. */
    Datatype<short[]> SHORT = ElementType.SHORT;

    /** {@code int} elements. */
    Datatype<int[]> INT = ElementType.INT;

    /** {@code long} elements. */
    Datatype<long[]> LONG = ElementType.LONG;

    /** {@code float} elements. */
    Datatype<float[]> FLOAT = ElementType.FLOAT;

    /** {@code double} elements. */
    Datatype<double[]> DOUBLE = ElementType.DOUBLE;

    /** IEEE's floats of 16 bits, as {@link Float#floatToFloat16} makes them. A collective reduces them as floats, and rounds once. */
    Datatype<short[]> FLOAT16 = ElementType.FLOAT16;

    /** The upper halves of floats, as {@link BFloat16#fromFloat} makes them. A collective reduces them as floats, and rounds once. */
    Datatype<short[]> BFLOAT16 = ElementType.BFLOAT16;

    /** Complex numbers of two floats each, the real part first. They have {@link Op#SUM} and {@link Op#PROD}. */
    Datatype<float[]> COMPLEX_FLOAT = NumberTypes.COMPLEX_FLOAT;

    /** As {@link #COMPLEX_FLOAT}, of doubles. */
    Datatype<double[]> COMPLEX_DOUBLE = NumberTypes.COMPLEX_DOUBLE;

    /** The bytes that one element takes in a message. */
    long size();

    /** The bytes from the origin of one element to that of the next. */
    long extent();

    /** Where the extent starts, in bytes from an element's origin. */
    long lowerBound();

    /** Where the lowest byte of data lies, whatever {@link #resized} has set. */
    long trueLowerBound();

    /** The bytes from the lowest byte of data to just past the highest. */
    long trueExtent();

    /** {@code count} of these, one after another. */
    Datatype<A> contiguous(long count);

    /** {@code count} blocks of these, whose starts are {@code stride} extents apart. */
    Datatype<A> vector(long count, long blockLength, long stride);

    /** As {@link #vector}, with the stride in bytes. */
    Datatype<A> vectorBytes(long count, long blockLength, long strideBytes);

    /** Blocks of these, at offsets that count extents. They are sent in the order given. */
    Datatype<A> indexed(long[] blockLengths, long[] offsets);

    /** As {@link #indexed(long[], long[])}, with blocks of one length. */
    Datatype<A> indexed(long blockLength, long[] offsets);

    /** As {@link #indexed(long[], long[])}, with offsets in bytes. */
    Datatype<A> indexedBytes(long[] blockLengths, long[] byteOffsets);

    /** As {@link #indexed(long, long[])}, with offsets in bytes. */
    Datatype<A> indexedBytes(long blockLength, long[] byteOffsets);

    /** A box inside a multi-dimensional array of these. Its extent is that of the whole array. */
    Datatype<A> subarray(long[] sizes, long[] subsizes, long[] starts, Order order);

    /**
     * The part of a multi-dimensional array of these that falls to one rank of a grid. Its extent is that of the whole array.
     *
     * @param grid the ranks along each dimension; 1 leaves a dimension whole. Ranks lie in it as in a {@link CartComm}.
     */
    Datatype<A> darray(long[] sizes, List<Distribution> distributions, int[] grid, int rank, Order order);

    /** The call that built this type, and its arguments. */
    TypeContents contents();

    /** The same data with other bounds, in bytes. */
    Datatype<A> resized(long lowerBound, long extent);

    /** Blocks of any types. Unless one was resized, the extent is rounded up to the size of the widest primitive. */
    static Datatype<MemorySegment> struct(long[] blockLengths, long[] byteOffsets, Datatype<?>... types) {
        return Constructors.struct(blockLengths, byteOffsets, types);
    }

    /** Two primitives, laid out as in a C struct, for {@link Op#MINLOC} and {@link Op#MAXLOC}. */
    static Datatype<MemorySegment> pair(Datatype<?> value, Datatype<?> index) {
        return Constructors.pair(value, index);
    }

    /** The values of a layout, without its padding. It may hold no union, address or foreign byte order. */
    static Datatype<MemorySegment> of(MemoryLayout layout) {
        return Layouts.typeOf(layout);
    }

    /** The components of a record, in order and without padding. They may be primitives, enums and such records. */
    static <R extends Record> Datatype<R[]> of(Class<R> recordClass) {
        return Views.recordType(recordClass);
    }

    /**
     * How {@link #darray} deals out one dimension, in blocks of consecutive indices.
     *
     * @param blockLength 0 for the least with which one block for each rank is enough
     * @param cyclic whether the ranks take turns until the dimension is used up, or get one block each
     */
    record Distribution(long blockLength, boolean cyclic) {
        /** One block for each rank. */
        public static final Distribution BLOCK = new Distribution(0, false);

        /** One index for each rank in turn. */
        public static final Distribution CYCLIC = new Distribution(1, true);

        /** Refuses a negative length. */
        public Distribution {
            Constructors.counted("block length", blockLength);
        }
    }

    /** How a multi-dimensional array lies in memory. */
    enum Order {
        /** The last index varies fastest, as in C. */
        ROW_MAJOR,
        /** The first index varies fastest, as in Fortran. */
        COLUMN_MAJOR
    }
}
