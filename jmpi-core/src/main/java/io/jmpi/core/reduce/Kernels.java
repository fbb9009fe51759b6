package io.jmpi.core.reduce;

import io.jmpi.spi.PredefinedOp;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * The loops of one element type. Each operator has its own, since a shared loop would mix their profiles. C2 vectorises
 * a loop only if it can rule out overlap, so all arrays share one index. Nor does it vectorise
 * floating-point loads from a segment, which reinterpret integers; those operands are copied to an array first.
 */
abstract class Kernels {
    /** Null for the types narrower than {@code int}, which are widened instead. */
    static @Nullable Kernels of(Class<?> arrayClass) {
        if (arrayClass == double[].class) {
            return DoubleKernels.INSTANCE;
        } else if (arrayClass == float[].class) {
            return FloatKernels.INSTANCE;
        } else if (arrayClass == long[].class) {
            return LongKernels.INSTANCE;
        }
        return arrayClass == int[].class ? IntKernels.INSTANCE : null;
    }

    /** {@code into[i] = left[i] op right[i]} for {@code from <= i < to}. */
    abstract void arrays(PredefinedOp op, Object left, Object right, Object into, int from, int to);

    /** {@code into[at + i] = array[first + i] op segment[i]}, for the four arithmetic operators and short runs. */
    abstract void few(
            PredefinedOp op,
            MemorySegment segment,
            long offset,
            Object array,
            int first,
            Object into,
            int at,
            int count);

    /** Makes each NaN with {@code from <= i < to} the canonical one. */
    void unifyNans(Object array, int from, int to) {}

    static IllegalArgumentException noLoop(PredefinedOp op) {
        return new IllegalArgumentException("no loop for " + op);
    }
}
