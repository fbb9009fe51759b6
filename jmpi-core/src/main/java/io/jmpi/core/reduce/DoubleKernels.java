package io.jmpi.core.reduce;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;

import io.jmpi.spi.PredefinedOp;
import java.lang.foreign.MemorySegment;

/** The loops over {@code double} elements. */
final class DoubleKernels extends Kernels {
    static final Kernels INSTANCE = new DoubleKernels();

    @Override
    void arrays(PredefinedOp op, Object left, Object right, Object into, int from, int to) {
        double[] a = (double[]) left;
        double[] b = (double[]) right;
        double[] c = (double[]) into;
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
        double[] c = (double[]) array;
        int i = from;
        // No loop with a test is vectorised, so one test serves many elements. A NaN survives any sum.
        while (i < to - 7
                && !Double.isNaN(((c[i] + c[i + 1]) + (c[i + 2] + c[i + 3]))
                        + ((c[i + 4] + c[i + 5]) + (c[i + 6] + c[i + 7])))) {
            i += 8;
        }
        for (; i < to; i++) {
            if (Double.isNaN(c[i])) {
                c[i] = Double.NaN;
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
            double a = ((double[]) array)[first + i];
            double b = segment.get(JAVA_DOUBLE_UNALIGNED, offset + (long) i * Double.BYTES);
            ((double[]) into)[at + i] = switch (op) {
                case SUM -> a + b;
                case PROD -> a * b;
                case MIN -> Math.min(a, b);
                case MAX -> Math.max(a, b);
                default -> throw noLoop(op);
            };
        }
    }
}
