package io.jmpi.datatype;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import java.lang.foreign.MemorySegment;

/** The loops for single elements at a stride, as in a column. Each array type has its own, so that none is megamorphic. */
final class Strides {
    private Strides() {}

    /** Moves {@code count} runs of {@code width} bytes, or returns false if there is no loop for them. */
    static boolean tryMove(
            Object base,
            long at,
            long stride,
            long width,
            int count,
            MemorySegment wire,
            long wireAt,
            boolean packing) {
        if (base instanceof MemorySegment memory && (width == 8 || width == 4)) {
            if (packing) {
                copy(memory, at, stride, wire, wireAt, width, width, count);
            } else {
                copy(wire, wireAt, width, memory, at, stride, width, count);
            }
        } else if (((at | stride) & (width - 1)) != 0) {
            return false;
        } else if (width == 8 && base instanceof double[] array) {
            move(array, at, stride, count, wire, wireAt, packing);
        } else if (width == 8 && base instanceof long[] array) {
            move(array, at, stride, count, wire, wireAt, packing);
        } else if (width == 4 && base instanceof float[] array) {
            move(array, at, stride, count, wire, wireAt, packing);
        } else if (width == 4 && base instanceof int[] array) {
            move(array, at, stride, count, wire, wireAt, packing);
        } else {
            return false;
        }
        return true;
    }

    private static void copy(
            MemorySegment from,
            long fromAt,
            long fromStep,
            MemorySegment to,
            long toAt,
            long toStep,
            long width,
            int count) {
        if (width == 8) {
            for (int i = 0; i < count; i++) {
                to.set(JAVA_LONG_UNALIGNED, toAt + i * toStep, from.get(JAVA_LONG_UNALIGNED, fromAt + i * fromStep));
            }
        } else {
            for (int i = 0; i < count; i++) {
                to.set(JAVA_INT_UNALIGNED, toAt + i * toStep, from.get(JAVA_INT_UNALIGNED, fromAt + i * fromStep));
            }
        }
    }

    private static void move(
            double[] array, long at, long stride, int count, MemorySegment wire, long wireAt, boolean packing) {
        int index = (int) (at >> 3);
        int step = (int) (stride >> 3);
        if (packing) {
            for (int i = 0; i < count; i++, index += step) {
                wire.set(JAVA_DOUBLE_UNALIGNED, wireAt + 8L * i, array[index]);
            }
        } else {
            for (int i = 0; i < count; i++, index += step) {
                array[index] = wire.get(JAVA_DOUBLE_UNALIGNED, wireAt + 8L * i);
            }
        }
    }

    private static void move(
            long[] array, long at, long stride, int count, MemorySegment wire, long wireAt, boolean packing) {
        int index = (int) (at >> 3);
        int step = (int) (stride >> 3);
        if (packing) {
            for (int i = 0; i < count; i++, index += step) {
                wire.set(JAVA_LONG_UNALIGNED, wireAt + 8L * i, array[index]);
            }
        } else {
            for (int i = 0; i < count; i++, index += step) {
                array[index] = wire.get(JAVA_LONG_UNALIGNED, wireAt + 8L * i);
            }
        }
    }

    private static void move(
            float[] array, long at, long stride, int count, MemorySegment wire, long wireAt, boolean packing) {
        int index = (int) (at >> 2);
        int step = (int) (stride >> 2);
        if (packing) {
            for (int i = 0; i < count; i++, index += step) {
                wire.set(JAVA_FLOAT_UNALIGNED, wireAt + 4L * i, array[index]);
            }
        } else {
            for (int i = 0; i < count; i++, index += step) {
                array[index] = wire.get(JAVA_FLOAT_UNALIGNED, wireAt + 4L * i);
            }
        }
    }

    private static void move(
            int[] array, long at, long stride, int count, MemorySegment wire, long wireAt, boolean packing) {
        int index = (int) (at >> 2);
        int step = (int) (stride >> 2);
        if (packing) {
            for (int i = 0; i < count; i++, index += step) {
                wire.set(JAVA_INT_UNALIGNED, wireAt + 4L * i, array[index]);
            }
        } else {
            for (int i = 0; i < count; i++, index += step) {
                array[index] = wire.get(JAVA_INT_UNALIGNED, wireAt + 4L * i);
            }
        }
    }
}
