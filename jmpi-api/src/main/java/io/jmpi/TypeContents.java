package io.jmpi;

import java.lang.foreign.MemoryLayout;
import java.util.List;

/**
 * How a {@link Datatype} was built: the call, with its arguments. It is what {@code MPI_Type_get_envelope} and {@code
 * MPI_Type_get_contents} tell.
 */
public sealed interface TypeContents {
    /** One of the constants of {@link Datatype}, such as {@code double} or {@code complex float}. */
    record Predefined(String name) implements TypeContents {}

    /** From {@link Datatype#contiguous}. */
    record Contiguous(Datatype<?> element, long count) implements TypeContents {}

    /** From {@link Datatype#vector}, or {@link Datatype#vectorBytes} if the stride is {@code inBytes}. */
    record Vector(Datatype<?> element, long count, long blockLength, long stride, boolean inBytes)
            implements TypeContents {}

    /** From either form of {@code indexed}, or of {@code indexedBytes} if the offsets are {@code inBytes}. */
    record Indexed(Datatype<?> element, List<Long> blockLengths, List<Long> offsets, boolean inBytes)
            implements TypeContents {}

    /** From {@link Datatype#subarray}. */
    record Subarray(Datatype<?> element, List<Long> sizes, List<Long> subsizes, List<Long> starts, Datatype.Order order)
            implements TypeContents {}

    /** From {@link Datatype#darray}. */
    record Darray(
            Datatype<?> element,
            List<Long> sizes,
            List<Datatype.Distribution> distributions,
            List<Integer> grid,
            int rank,
            Datatype.Order order)
            implements TypeContents {}

    /** From {@link Datatype#resized}. */
    record Resized(Datatype<?> element, long lowerBound, long extent) implements TypeContents {}

    /** From {@link Datatype#struct} or {@link Datatype#pair}. */
    record Struct(List<Long> blockLengths, List<Long> byteOffsets, List<Datatype<?>> types) implements TypeContents {}

    /** From {@link Datatype#of(MemoryLayout)}. */
    record OfLayout(MemoryLayout layout) implements TypeContents {}

    /** From {@link Datatype#of(Class)}, or the type of a buffer of records. */
    record OfRecord(Class<? extends Record> recordClass) implements TypeContents {}
}
