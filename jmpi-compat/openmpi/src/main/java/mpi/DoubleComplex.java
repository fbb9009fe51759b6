package mpi;

import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;

/** Reads and writes one element of {@link MPI#DOUBLE_COMPLEX} in place. */
public final class DoubleComplex {
    private final DoubleBuffer parts;
    private final int realAt;

    private DoubleComplex(DoubleBuffer parts, int index) {
        this.parts = parts;
        realAt = 2 * index;
    }

    /** The first number of the buffer. */
    public static DoubleComplex get(DoubleBuffer buffer) {
        return get(buffer, 0);
    }

    /** A number of the buffer, counted from 0. */
    public static DoubleComplex get(DoubleBuffer buffer, int index) {
        return new DoubleComplex(buffer, index);
    }

    /** The first number of the array. */
    public static DoubleComplex get(double[] array) {
        return get(array, 0);
    }

    /** A number of the array, counted from 0. */
    public static DoubleComplex get(double[] array, int index) {
        return new DoubleComplex(DoubleBuffer.wrap(array), index);
    }

    /** The first number of the buffer. */
    public static DoubleComplex get(ByteBuffer buffer) {
        return get(buffer, 0);
    }

    /** A number of the buffer, counted from 0. */
    public static DoubleComplex get(ByteBuffer buffer, int index) {
        return new DoubleComplex(buffer.asDoubleBuffer(), index);
    }

    /** The real part. */
    public double getReal() {
        return parts.get(realAt);
    }

    /** The imaginary part. */
    public double getImag() {
        return parts.get(realAt + 1);
    }

    /** Sets the real part. */
    public void putReal(double real) {
        parts.put(realAt, real);
    }

    /** Sets the imaginary part. */
    public void putImag(double imag) {
        parts.put(realAt + 1, imag);
    }

    /** A buffer that starts at this number. */
    public DoubleBuffer getBuffer() {
        return realAt == 0 ? parts : MPI.slice(parts, realAt);
    }
}
