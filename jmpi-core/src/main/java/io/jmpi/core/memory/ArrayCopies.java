package io.jmpi.core.memory;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_CHAR_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import java.lang.foreign.MemorySegment;

/**
 * Copies whole elements between arrays and segments, by offsets and lengths in bytes. The JDK forces each copy inline, at
 * 12 KB of C1's code. In methods of their own, only the types that a program uses are compiled.
 */
final class ArrayCopies {
    private ArrayCopies() {}

    static void read(double[] array, long offset, MemorySegment to, long toOffset, long bytes) {
        MemorySegment.copy(array, (int) (offset >> 3), to, JAVA_DOUBLE_UNALIGNED, toOffset, (int) (bytes >> 3));
    }

    static void write(MemorySegment from, long fromOffset, double[] array, long offset, long bytes) {
        MemorySegment.copy(from, JAVA_DOUBLE_UNALIGNED, fromOffset, array, (int) (offset >> 3), (int) (bytes >> 3));
    }

    static void read(int[] array, long offset, MemorySegment to, long toOffset, long bytes) {
        MemorySegment.copy(array, (int) (offset >> 2), to, JAVA_INT_UNALIGNED, toOffset, (int) (bytes >> 2));
    }

    static void write(MemorySegment from, long fromOffset, int[] array, long offset, long bytes) {
        MemorySegment.copy(from, JAVA_INT_UNALIGNED, fromOffset, array, (int) (offset >> 2), (int) (bytes >> 2));
    }

    static void read(byte[] array, long offset, MemorySegment to, long toOffset, long bytes) {
        MemorySegment.copy(array, (int) offset, to, JAVA_BYTE, toOffset, (int) bytes);
    }

    static void write(MemorySegment from, long fromOffset, byte[] array, long offset, long bytes) {
        MemorySegment.copy(from, JAVA_BYTE, fromOffset, array, (int) offset, (int) bytes);
    }

    static void read(long[] array, long offset, MemorySegment to, long toOffset, long bytes) {
        MemorySegment.copy(array, (int) (offset >> 3), to, JAVA_LONG_UNALIGNED, toOffset, (int) (bytes >> 3));
    }

    static void write(MemorySegment from, long fromOffset, long[] array, long offset, long bytes) {
        MemorySegment.copy(from, JAVA_LONG_UNALIGNED, fromOffset, array, (int) (offset >> 3), (int) (bytes >> 3));
    }

    static void read(float[] array, long offset, MemorySegment to, long toOffset, long bytes) {
        MemorySegment.copy(array, (int) (offset >> 2), to, JAVA_FLOAT_UNALIGNED, toOffset, (int) (bytes >> 2));
    }

    static void write(MemorySegment from, long fromOffset, float[] array, long offset, long bytes) {
        MemorySegment.copy(from, JAVA_FLOAT_UNALIGNED, fromOffset, array, (int) (offset >> 2), (int) (bytes >> 2));
    }

    static void read(short[] array, long offset, MemorySegment to, long toOffset, long bytes) {
        MemorySegment.copy(array, (int) (offset >> 1), to, JAVA_SHORT_UNALIGNED, toOffset, (int) (bytes >> 1));
    }

    static void write(MemorySegment from, long fromOffset, short[] array, long offset, long bytes) {
        MemorySegment.copy(from, JAVA_SHORT_UNALIGNED, fromOffset, array, (int) (offset >> 1), (int) (bytes >> 1));
    }

    static void read(char[] array, long offset, MemorySegment to, long toOffset, long bytes) {
        MemorySegment.copy(array, (int) (offset >> 1), to, JAVA_CHAR_UNALIGNED, toOffset, (int) (bytes >> 1));
    }

    static void write(MemorySegment from, long fromOffset, char[] array, long offset, long bytes) {
        MemorySegment.copy(from, JAVA_CHAR_UNALIGNED, fromOffset, array, (int) (offset >> 1), (int) (bytes >> 1));
    }
}
