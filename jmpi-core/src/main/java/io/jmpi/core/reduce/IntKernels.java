package io.jmpi.core.reduce;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;

import io.jmpi.spi.PredefinedOp;
import java.lang.foreign.MemorySegment;

/** The loops over {@code int} elements. */
final class IntKernels extends Kernels {
    static final Kernels INSTANCE = new IntKernels();

    private static final int SIGN = Integer.MIN_VALUE;

    @Override
    void arrays(PredefinedOp op, Object left, Object right, Object into, int from, int to) {
        int[] a = (int[]) left;
        int[] b = (int[]) right;
        int[] c = (int[]) into;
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
            case MIN_UNSIGNED -> {
                for (int i = from; i < to; i++) c[i] = Math.min(a[i] ^ SIGN, b[i] ^ SIGN) ^ SIGN;
            }
            case MAX_UNSIGNED -> {
                for (int i = from; i < to; i++) c[i] = Math.max(a[i] ^ SIGN, b[i] ^ SIGN) ^ SIGN;
            }
            case LAND -> {
                for (int i = from; i < to; i++) c[i] = truth(a[i]) & truth(b[i]);
            }
            case LOR -> {
                for (int i = from; i < to; i++) c[i] = truth(a[i] | b[i]);
            }
            case LXOR -> {
                for (int i = from; i < to; i++) c[i] = truth(a[i]) ^ truth(b[i]);
            }
            case BAND -> {
                for (int i = from; i < to; i++) c[i] = a[i] & b[i];
            }
            case BOR -> {
                for (int i = from; i < to; i++) c[i] = a[i] | b[i];
            }
            case BXOR -> {
                for (int i = from; i < to; i++) c[i] = a[i] ^ b[i];
            }
            default -> throw noLoop(op);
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
            int a = ((int[]) array)[first + i];
            int b = segment.get(JAVA_INT_UNALIGNED, offset + (long) i * Integer.BYTES);
            ((int[]) into)[at + i] = switch (op) {
                case SUM -> a + b;
                case PROD -> a * b;
                case MIN -> Math.min(a, b);
                case MAX -> Math.max(a, b);
                default -> throw noLoop(op);
            };
        }
    }

    /** 1 for any value but 0, without a branch. */
    private static int truth(int value) {
        return (value | -value) >>> (Integer.SIZE - 1);
    }
}
