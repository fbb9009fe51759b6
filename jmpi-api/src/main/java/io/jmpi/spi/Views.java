package io.jmpi.spi;

import io.jmpi.Datatype;
import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.datatype.Bases;
import io.jmpi.datatype.Constructors;
import io.jmpi.datatype.ElementType;
import io.jmpi.datatype.RecordPacker;
import io.jmpi.datatype.RecordType;
import io.jmpi.datatype.RowsPacker;
import io.jmpi.datatype.ShapePacker;
import io.jmpi.datatype.Typemap;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Array;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/** Makes the views whose data may have gaps. They are apart from {@link BufView}, which every rank loads. */
public final class Views {
    private Views() {}

    /** New memory, and a view of it. */
    public record Allocation<A>(A array, BufView<A> view) {}

    /** Lays elements over the bytes that a view would send. {@code offset} counts that view's elements. */
    static <B> BufView<B> laidOver(BufView<?> memory, ElementType<B> type, long offset, long count, boolean swapped) {
        ElementType<?> held = memory.type();
        if (held.code() != ElementType.BYTE.code()
                && held.basic().arrayClass() != type.basic().arrayClass()
                && type.size() > 0) {
            throw new MpiException(ErrorClass.TYPE, "the type " + type + " does not apply to " + held + " elements");
        }
        Constructors.counted("count", count);
        return placed(memory, type.typemap(), count, offset, 1, type.extent(), type, swapped);
    }

    static <A> BufView<A> strided(BufView<A> memory, long offset, long count, long stride) {
        ElementType<A> type = memory.type();
        Typemap element = Typemap.of(type.basic()).times(type.size() >> type.shift());
        return placed(memory, element, Constructors.counted("count", count), offset, stride, type.size(), type, false);
    }

    private static <B> BufView<B> placed(
            BufView<?> memory,
            Typemap element,
            long count,
            long offset,
            long stride,
            long scale,
            ElementType<B> type,
            boolean swapped) {
        Typemap all;
        try {
            all = element.repeated(count, Math.multiplyExact(stride, scale))
                    .movedBy(Math.multiplyExact(offset, memory.type().size()));
        } catch (ArithmeticException e) {
            throw new MpiException(ErrorClass.COUNT, describe(count, type, offset) + " do not fit in 63 bits", e);
        }
        if (all.trueLower() < 0 || all.trueUpper() > memory.bytes()) {
            throw new MpiException(
                    ErrorClass.COUNT,
                    describe(count, type, offset) + " span bytes " + all.trueLower() + " to " + all.trueUpper()
                            + ", outside a buffer of " + memory.bytes() + " bytes");
        }
        Object base = memory.base();
        long size = all.shape().size();
        if (size == 0 || (!swapped && all.shape().gapless())) {
            return new BufView<>(base, memory.offset() + all.trueLower(), size, type);
        }
        if (base instanceof ShapePacker below && below.depth() >= Constructors.DEEPEST / 8) {
            throw new MpiException(ErrorClass.TYPE, "views with gaps nest at most " + below.depth() + " deep");
        }
        return new BufView<>(new ShapePacker(base, all.shape().movedBy(memory.offset()), swapped), 0, size, type);
    }

    private static String describe(long count, ElementType<?> type, long offset) {
        return count + " elements of " + type + " at offset " + offset;
    }

    public static <A> BufView<A> ofBytes(ByteBuffer buffer, Datatype<A> type, long offset, long count) {
        BufView<byte[]> bytes = BufView.ofBuffer(buffer, ByteOrder.nativeOrder(), ElementType.BYTE);
        ElementType<A> element = (ElementType<A>) type;
        boolean swapped = buffer.order() != ByteOrder.nativeOrder() && (element.shift() > 0 || element.isMixed());
        return laidOver(bytes, element, offset, count, swapped);
    }

    /** As many elements as there are extents in the memory. */
    static <A> BufView<A> tiled(BufView<?> memory, ElementType<A> type) {
        if (type.extent() <= 0 || memory.bytes() % type.extent() != 0) {
            throw new MpiException(
                    ErrorClass.COUNT,
                    "a buffer of " + memory.bytes() + " bytes holds no whole number of " + type
                            + " elements, whose extent is " + type.extent());
        }
        return laidOver(memory, type, 0, memory.bytes() / type.extent(), false);
    }

    @SuppressWarnings("unchecked") // the array's class names the type
    public static <A> BufView<A> ofRows(A[] rows) {
        Class<?> row = rows.getClass().componentType();
        if (!row.isArray()) {
            throw new MpiException(ErrorClass.TYPE, "a row must be an array of primitives, not " + row.getTypeName());
        }
        ElementType<A> type = (ElementType<A>) Bases.primitiveOf(row.componentType());
        RowsPacker packer = new RowsPacker(rows, type);
        return new BufView<>(packer, 0, packer.bytes(), type);
    }

    @SuppressWarnings("unchecked") // the array's class names the type
    public static <R> BufView<R[]> ofRecords(R[] records) {
        RecordType type = RecordType.of(records.getClass().componentType());
        return new BufView<>(
                new RecordPacker(records, type), 0, records.length * type.datatype.size(), (ElementType<R[]>)
                        type.datatype);
    }

    @SuppressWarnings("unchecked") // its array class is that of R
    public static <R> Datatype<R[]> recordType(Class<R> type) {
        return (Datatype<R[]>) RecordType.of(type).datatype;
    }

    /**
     * Makes an {@code A} in which elements lie as the type says: one every extent, or every true extent if they would
     * overlap. The first has its origin at index 0, unless it reaches below its origin; then its lowest byte is there.
     */
    public static <A> Allocation<A> allocate(ElementType<A> type, long count) {
        if (!type.isDerived()) {
            int length = Math.toIntExact(count);
            A array = type.arrayClass().cast(Array.newInstance(type.arrayClass().componentType(), length));
            return new Allocation<>(array, BufView.ofArray(array, length, type));
        }
        long pitch = Math.max(type.extent(), type.trueExtent());
        Typemap element = type.typemap().movedBy(Math.max(0, -type.trueLowerBound()));
        long bytes = Math.max(element.repeated(count, pitch).trueUpper(), Math.multiplyExact(count, pitch));
        Object array;
        BufView<?> memory;
        if (type.arrayClass().isArray()) {
            Class<?> component = type.arrayClass().componentType();
            int length = Math.toIntExact(Math.ceilDiv(bytes, type.unit().size()));
            array = Array.newInstance(component, length);
            memory = array instanceof Object[] records
                    ? ofRecords(records)
                    : new BufView<>(array, 0, length * type.unit().size(), type.unit());
        } else {
            MemorySegment segment = Arena.ofAuto().allocate(bytes, Long.BYTES);
            array = segment;
            memory = BufView.ofSegment(segment, ElementType.BYTE);
        }
        return new Allocation<>(
                type.arrayClass().cast(array), placed(memory, element, count, 0, 1, pitch, type, false));
    }
}
