package io.jmpi.core.reduce;

import io.jmpi.spi.PredefinedOp;
import io.jmpi.spi.Primitive;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * The loops of one element type. Each operator has its own, since a shared loop would mix their profiles. C2 vectorises
 * a loop only if it can rule out overlap, so arrays of one type always share one index.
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

    /** The other type of the same size. An array of it cannot overlap one of this type, so it may have its own index. */
    abstract Primitive<?> bitsType();

    /** {@code into[at + i] = array[at + i] op bits[i]}, for the four arithmetic operators. */
    abstract void withBits(PredefinedOp op, Object bits, Object array, Object into, int at, int count);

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

    static IllegalArgumentException noLoop(PredefinedOp op) {
        return new IllegalArgumentException("no loop for " + op);
    }
}
