package io.jmpi.core.reduce;

import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;

import io.jmpi.spi.PredefinedOp;
import java.lang.foreign.MemorySegment;

/** The loops over {@code float} elements. */
final class FloatKernels extends Kernels {
    static final Kernels INSTANCE = new FloatKernels();

    @Override
    void arrays(PredefinedOp op, Object left, Object right, Object into, int from, int to) {
        float[] a = (float[]) left;
        float[] b = (float[]) right;
        float[] c = (float[]) into;
        switch (op) {
            case SUM -> {
                for (int i = from; i < to; i++) c[i] = a[i] + b[i];
            }
            case PROD -> {
                for (int i = from; i < to; i++) c[i] = a[i] * b[i];
            }
            case MIN -> {
                for (int i = from; i < to; i++) c[i] = Math.min(a[i], b[i]);
            }
            case MAX -> {
                for (int i = from; i < to; i++) c[i] = Math.max(a[i], b[i]);
            }
            default -> throw noLoop(op);
        }
    }

    @Override
    void unifyNans(Object array, int from, int to) {
        float[] c = (float[]) array;
        int i = from;
        // No loop with a test is vectorised, so one test serves many elements. A NaN survives any sum.
        while (i < to - 7
                && !Float.isNaN(((c[i] + c[i + 1]) + (c[i + 2] + c[i + 3]))
                        + ((c[i + 4] + c[i + 5]) + (c[i + 6] + c[i + 7])))) {
            i += 8;
        }
        for (; i < to; i++) {
            if (Float.isNaN(c[i])) {
                c[i] = Float.NaN;
            }
        }
    }

    @Override
    void few(
            PredefinedOp op,
            MemorySegment segment,
            long offset,
            Object array,
            int first,
            Object into,
            int at,
            int count) {
        for (int i = 0; i < count; i++) {
            float a = ((float[]) array)[first + i];
            float b = segment.get(JAVA_FLOAT_UNALIGNED, offset + (long) i * Float.BYTES);
            ((float[]) into)[at + i] = switch (op) {
                case SUM -> a + b;
                case PROD -> a * b;
                case MIN -> Math.min(a, b);
                case MAX -> Math.max(a, b);
                default -> throw noLoop(op);
            };
        }
    }
}
