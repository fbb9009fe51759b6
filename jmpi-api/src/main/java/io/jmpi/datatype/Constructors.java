package io.jmpi.datatype;

import static java.lang.Math.multiplyExact;

import io.jmpi.Datatype;
import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Supplier;

/** Checks the arguments of {@link Datatype}'s constructors, and builds the types. */
public final class Constructors {
    /** Bounds the recursion of everything that walks a shape. */
    public static final int DEEPEST = 64;

    private Constructors() {}

    static <A> Datatype<A> contiguous(ElementType<A> old, long count) {
        return derive("contiguous", old, 1, () -> old.typemap().times(counted("count", count)));
    }

    /** {@code scale} is the bytes in one step of the stride. */
    static <A> Datatype<A> vector(ElementType<A> old, long count, long blockLength, long stride, long scale) {
        return derive(
                "vector",
                old,
                1,
                () -> old.typemap()
                        .times(counted("block length", blockLength))
                        .repeated(counted("count", count), multiplyExact(stride, scale)));
    }

    static <A> Datatype<A> indexed(ElementType<A> old, long[] blockLengths, long[] offsets, long scale) {
        sameLength("block lengths", blockLengths.length, "offsets", offsets.length);
        return derive("indexed", old, 1, () -> {
            Typemap element = old.typemap();
            List<Typemap> blocks = new ArrayList<>(offsets.length);
            for (int i = 0; i < offsets.length; i++) {
                blocks.add(block(element, blockLengths[i], multiplyExact(offsets[i], scale)));
            }
            return Typemap.join(blocks, old.basic());
        });
    }

    static <A> Datatype<A> subarray(
            ElementType<A> old, long[] sizes, long[] subsizes, long[] starts, Datatype.Order order) {
        sameLength("sizes", sizes.length, "subsizes", subsizes.length);
        sameLength("sizes", sizes.length, "starts", starts.length);
        if (sizes.length == 0) {
            throw new MpiException(ErrorClass.ARG, "a subarray needs at least one dimension");
        }
        return derive("subarray", old, sizes.length, () -> {
            Typemap part = old.typemap();
            long stride = old.extent();
            for (int i = 0; i < sizes.length; i++) {
                int d = order == Datatype.Order.COLUMN_MAJOR ? i : sizes.length - 1 - i;
                if ((sizes[d] | subsizes[d] | starts[d]) < 0 || subsizes[d] > sizes[d] - starts[d]) {
                    throw new MpiException(
                            ErrorClass.ARG,
                            "start " + starts[d] + " and subsize " + subsizes[d] + " do not fit size " + sizes[d]
                                    + " in dimension " + d);
                }
                part = part.repeated(subsizes[d], stride).movedBy(multiplyExact(starts[d], stride));
                stride = multiplyExact(stride, sizes[d]);
            }
            return part.resized(0, stride);
        });
    }

    static <A> Datatype<A> resized(ElementType<A> old, long lowerBound, long extent) {
        return derive("resized", old, 1, () -> old.typemap().resized(lowerBound, extent));
    }

    public static Datatype<MemorySegment> struct(long[] blockLengths, long[] byteOffsets, Datatype<?>[] types) {
        sameLength("block lengths", blockLengths.length, "offsets", byteOffsets.length);
        sameLength("block lengths", blockLengths.length, "types", types.length);
        int depth = 0;
        for (Datatype<?> type : types) {
            depth = Math.max(depth, ((ElementType<?>) type).typemap().depth());
        }
        return struct(depth + 1, () -> {
            List<Typemap> blocks = new ArrayList<>();
            for (int i = 0; i < types.length; i++) {
                blocks.add(block(((ElementType<?>) types[i]).typemap(), blockLengths[i], byteOffsets[i]));
            }
            return Typemap.join(blocks, ElementType.BYTE).padded();
        });
    }

    static Datatype<MemorySegment> struct(int depth, Supplier<Typemap> build) {
        Typemap typemap = checked(depth, build);
        return new Derived<>("struct(" + typemap.shape().size() + " bytes)", typemap, MemorySegment.class, null);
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

    private static <A> Datatype<A> derive(String kind, ElementType<A> old, int levels, Supplier<Typemap> build) {
        Typemap typemap = checked(old.typemap().depth() + levels, build);
        return new Derived<>(
                kind + " of " + old, typemap, old.arrayClass(), old.arrayClass().isArray() ? old.unit() : null);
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
