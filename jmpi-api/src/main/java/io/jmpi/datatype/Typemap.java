package io.jmpi.datatype;

import static java.lang.Math.addExact;

import java.util.ArrayList;
import java.util.List;

/**
 * A shape with MPI's bounds. Overflow throws {@link ArithmeticException}.
 *
 * @param marked whether the bounds were set by resizing; such bounds override those of unmarked neighbours
 * @param basic BYTE if it is mixed
 * @param depth how many constructors are nested in it
 */
public record Typemap(
        Shape shape,
        long lower,
        long upper,
        long trueLower,
        long trueUpper,
        boolean marked,
        int alignment,
        ElementType<?> basic,
        boolean mixed,
        int depth) {

    public static Typemap of(ElementType<?> type) {
        long size = type.size();
        return new Typemap(new Shape.Run(0, size, type), 0, size, 0, size, false, (int) size, type, false, 0);
    }

    static Typemap empty(ElementType<?> basic) {
        return new Typemap(Shape.empty(), 0, 0, 0, 0, false, 1, basic, false, 0);
    }

    long extent() {
        return Math.subtractExact(upper, lower);
    }

    private boolean hasData() {
        return shape.size() > 0;
    }

    /** Copies that follow each other, as the elements of a buffer do. */
    public Typemap times(long count) {
        return repeated(count, extent());
    }

    public Typemap repeated(long count, long stride) {
        if (count == 0) {
            return empty(basic);
        }
        long last = Math.multiplyExact(count - 1, stride);
        return widened(Shape.repeat(shape, count, stride), Math.min(0, last), Math.max(0, last));
    }

    public Typemap movedBy(long bytes) {
        return widened(shape.movedBy(bytes), bytes, bytes);
    }

    private Typemap widened(Shape newShape, long below, long above) {
        if (!hasData() && !marked) {
            return this;
        }
        long first = hasData() ? addExact(trueLower, below) : 0;
        long end = hasData() ? addExact(trueUpper, above) : 0;
        long newLower = addExact(lower, below);
        long newUpper = addExact(upper, above);
        return new Typemap(newShape, newLower, newUpper, first, end, marked, alignment, basic, mixed, depth);
    }

    Typemap resized(long newLower, long extent) {
        long newUpper = addExact(newLower, extent);
        return new Typemap(shape, newLower, newUpper, trueLower, trueUpper, true, alignment, basic, mixed, depth);
    }

    /** With the extent rounded up as a C compiler rounds that of a struct, unless a part was resized. */
    Typemap padded() {
        long end = marked ? upper : addExact(upper, Math.floorMod(-extent(), alignment));
        return new Typemap(shape, lower, end, trueLower, trueUpper, marked, alignment, basic, mixed, depth);
    }

    Typemap atDepth(int newDepth) {
        return new Typemap(shape, lower, upper, trueLower, trueUpper, marked, alignment, basic, mixed, newDepth);
    }

    /** The parts one after another in a message. {@code ifEmpty} is the primitive of a result without data. */
    static Typemap join(List<Typemap> parts, ElementType<?> ifEmpty) {
        boolean marked = false;
        for (Typemap part : parts) {
            marked |= part.marked;
        }
        List<Shape> shapes = new ArrayList<>();
        long lower = Long.MAX_VALUE;
        long upper = Long.MIN_VALUE;
        long first = Long.MAX_VALUE;
        long end = Long.MIN_VALUE;
        int alignment = 1;
        ElementType<?> basic = ifEmpty;
        boolean mixed = false;
        for (Typemap part : parts) {
            if (marked ? part.marked : part.hasData()) {
                lower = Math.min(lower, part.lower);
                upper = Math.max(upper, part.upper);
            }
            if (part.hasData()) {
                mixed |= part.mixed || (!shapes.isEmpty() && part.basic.code() != basic.code());
                basic = mixed ? ElementType.BYTE : part.basic;
                first = Math.min(first, part.trueLower);
                end = Math.max(end, part.trueUpper);
                alignment = Math.max(alignment, part.alignment);
                shapes.add(part.shape);
            }
        }
        if (shapes.isEmpty()) {
            return marked ? empty(basic).resized(lower, Math.subtractExact(upper, lower)) : empty(basic);
        }
        return new Typemap(Shape.join(shapes), lower, upper, first, end, marked, alignment, basic, mixed, 0);
    }
}
