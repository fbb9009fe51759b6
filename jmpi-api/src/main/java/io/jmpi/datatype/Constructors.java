package io.jmpi.datatype;

import static java.lang.Math.multiplyExact;

import io.jmpi.Datatype;
import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.TypeContents;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Checks the arguments of {@link Datatype}'s constructors, and builds the types. */
public final class Constructors {
    /** Bounds the recursion of everything that walks a shape. */
    public static final int DEEPEST = 64;

    private Constructors() {}

    static <A> Datatype<A> contiguous(ElementType<A> old, long count) {
        return derive(
                "contiguous",
                old,
                1,
                () -> old.typemap().times(counted("count", count)),
                () -> new TypeContents.Contiguous(old, count));
    }

    static <A> Datatype<A> vector(ElementType<A> old, long count, long blockLength, long stride, boolean inBytes) {
        return derive(
                "vector",
                old,
                1,
                () -> old.typemap()
                        .times(counted("block length", blockLength))
                        .repeated(counted("count", count), multiplyExact(stride, inBytes ? 1 : old.extent())),
                () -> new TypeContents.Vector(old, count, blockLength, stride, inBytes));
    }

    static <A> Datatype<A> indexed(ElementType<A> old, long[] givenLengths, long[] givenOffsets, boolean inBytes) {
        long[] blockLengths = givenLengths.clone();
        long[] offsets = givenOffsets.clone();
        long scale = inBytes ? 1 : old.extent();
        sameLength("block lengths", blockLengths.length, "offsets", offsets.length);
        return derive(
                "indexed",
                old,
                1,
                () -> {
                    Typemap element = old.typemap();
                    List<Typemap> blocks = new ArrayList<>(offsets.length);
                    for (int i = 0; i < offsets.length; i++) {
                        blocks.add(block(element, blockLengths[i], multiplyExact(offsets[i], scale)));
                    }
                    return Typemap.join(blocks, old.basic());
                },
                () -> new TypeContents.Indexed(old, listOf(blockLengths), listOf(offsets), inBytes));
    }

    static <A> Datatype<A> subarray(
            ElementType<A> old, long[] sizes, long[] subsizes, long[] starts, Datatype.Order order) {
        sameLength("sizes", sizes.length, "subsizes", subsizes.length);
        sameLength("sizes", sizes.length, "starts", starts.length);
        if (sizes.length == 0) {
            throw new MpiException(ErrorClass.ARG, "a subarray needs at least one dimension");
        }
        TypeContents contents = new TypeContents.Subarray(old, listOf(sizes), listOf(subsizes), listOf(starts), order);
        return derive(
                "subarray",
                old,
                sizes.length,
                () -> {
                    Typemap part = old.typemap();
                    long stride = old.extent();
                    for (int i = 0; i < sizes.length; i++) {
                        int d = order == Datatype.Order.COLUMN_MAJOR ? i : sizes.length - 1 - i;
                        if ((sizes[d] | subsizes[d] | starts[d]) < 0 || subsizes[d] > sizes[d] - starts[d]) {
                            throw new MpiException(
                                    ErrorClass.ARG,
                                    "start " + starts[d] + " and subsize " + subsizes[d] + " do not fit size "
                                            + sizes[d] + " in dimension " + d);
                        }
                        part = part.repeated(subsizes[d], stride).movedBy(multiplyExact(starts[d], stride));
                        stride = multiplyExact(stride, sizes[d]);
                    }
                    return part.resized(0, stride);
                },
                () -> contents);
    }

    static <A> Datatype<A> darray(
            ElementType<A> old,
            long[] sizes,
            List<Datatype.Distribution> distributions,
            int[] grid,
            int rank,
            Datatype.Order order) {
        sameLength("sizes", sizes.length, "distributions", distributions.size());
        sameLength("sizes", sizes.length, "dimensions of the grid", grid.length);
        TypeContents.Darray contents = new TypeContents.Darray(
                old,
                listOf(sizes),
                List.copyOf(distributions),
                IntStream.of(grid).boxed().toList(),
                rank,
                order);
        return derive("darray", old, 2 * sizes.length, () -> DistributedArray.typemapOf(contents), () -> contents);
    }

    static <A> Datatype<A> resized(ElementType<A> old, long lowerBound, long extent) {
        return derive(
                "resized",
                old,
                1,
                () -> old.typemap().resized(lowerBound, extent),
                () -> new TypeContents.Resized(old, lowerBound, extent));
    }

    public static Datatype<MemorySegment> struct(long[] blockLengths, long[] byteOffsets, Datatype<?>[] types) {
        sameLength("block lengths", blockLengths.length, "offsets", byteOffsets.length);
        sameLength("block lengths", blockLengths.length, "types", types.length);
        TypeContents contents = new TypeContents.Struct(listOf(blockLengths), listOf(byteOffsets), List.of(types));
        Arithmetic arithmetic = types.length == 0 ? Arithmetic.PLAIN : ((ElementType<?>) types[0]).arithmetic();
        int depth = 0;
        for (Datatype<?> type : types) {
            arithmetic = arithmetic.and(((ElementType<?>) type).arithmetic());
            depth = Math.max(depth, ((ElementType<?>) type).typemap().depth());
        }
        return struct(depth + 1, arithmetic, contents, () -> {
            List<Typemap> blocks = new ArrayList<>();
            for (int i = 0; i < types.length; i++) {
                blocks.add(block(((ElementType<?>) types[i]).typemap(), blockLengths[i], byteOffsets[i]));
            }
            return Typemap.join(blocks, ElementType.BYTE).padded();
        });
    }

    static Datatype<MemorySegment> struct(
            int depth, Arithmetic arithmetic, TypeContents contents, Supplier<Typemap> build) {
        Typemap typemap = checked(depth, build);
        return new Derived<>(
                "struct(" + typemap.shape().size() + " bytes)",
                typemap,
                MemorySegment.class,
                null,
                arithmetic,
                () -> contents);
    }

    public static Datatype<MemorySegment> pair(Datatype<?> value, Datatype<?> index) {
        if (((ElementType<?>) value).isDerived() || ((ElementType<?>) index).isDerived()) {
            throw new MpiException(ErrorClass.TYPE, "a pair holds two primitives, not " + value + " and " + index);
        }
        long[] offsets = {0, Math.max(value.size(), index.size())};
        return struct(new long[] {1, 1}, offsets, new Datatype<?>[] {value, index});
    }

    private static Typemap block(Typemap element, long length, long byteOffset) {
        return element.times(counted("block length", length)).movedBy(byteOffset);
    }

    private static <A> Datatype<A> derive(
            String kind, ElementType<A> old, int levels, Supplier<Typemap> build, Supplier<TypeContents> contents) {
        Typemap typemap = checked(old.typemap().depth() + levels, build);
        return new Derived<>(
                kind + " of " + old,
                typemap,
                old.arrayClass(),
                old.arrayClass().isArray() ? old.unit() : null,
                old.arithmetic(),
                contents);
    }

    private static List<Long> listOf(long[] numbers) {
        List<Long> list = new ArrayList<>(numbers.length);
        for (long number : numbers) {
            list.add(number);
        }
        return Collections.unmodifiableList(list);
    }

    private static Typemap checked(int depth, Supplier<Typemap> build) {
        checkDepth(depth);
        try {
            Typemap typemap = build.get();
            // Both extents are worked out here, so that a later query cannot overflow.
            long _ = typemap.extent();
            long _ = Math.subtractExact(typemap.trueUpper(), typemap.trueLower());
            return typemap.atDepth(depth);
        } catch (ArithmeticException e) {
            throw new MpiException(ErrorClass.COUNT, "the datatype's size or bounds do not fit in 63 bits", e);
        }
    }

    static void checkDepth(int depth) {
        if (depth > DEEPEST) {
            throw new MpiException(ErrorClass.TYPE, "datatypes nest at most " + DEEPEST + " deep");
        }
    }

    public static long counted(String what, long count) {
        if (count < 0) {
            throw new MpiException(ErrorClass.COUNT, what + " " + count + " is negative");
        }
        return count;
    }

    private static void sameLength(String first, int firstLength, String second, int secondLength) {
        if (firstLength != secondLength) {
            throw new MpiException(
                    ErrorClass.ARG, "there are " + firstLength + " " + first + " but " + secondLength + " " + second);
        }
    }

    static long[] filled(int length, long value) {
        long[] values = new long[length];
        Arrays.fill(values, counted("block length", value));
        return values;
    }
}
