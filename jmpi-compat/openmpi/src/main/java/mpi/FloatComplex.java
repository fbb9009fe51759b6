package mpi;

import java.nio.ByteBuffer;
import java.nio.FloatBuffer;

/** Reads and writes one element of {@link MPI#FLOAT_COMPLEX} in place. */
public final class FloatComplex {
    private final FloatBuffer parts;
    private final int realAt;

    private FloatComplex(FloatBuffer parts, int index) {
        this.parts = parts;
        realAt = 2 * index;
    }

    /** The first number of the buffer. */
    public static FloatComplex get(FloatBuffer buffer) {
        return get(buffer, 0);
    }

    /** A number of the buffer, counted from 0. */
    public static FloatComplex get(FloatBuffer buffer, int index) {
        return new FloatComplex(buffer, index);
    }

    /** The first number of the array. */
    public static FloatComplex get(float[] array) {
        return get(array, 0);
    }

    /** A number of the array, counted from 0. */
    public static FloatComplex get(float[] array, int index) {
        return new FloatComplex(FloatBuffer.wrap(array), index);
    }

    /** The first number of the buffer. */
    public static FloatComplex get(ByteBuffer buffer) {
        return get(buffer, 0);
    }

    /** A number of the buffer, counted from 0. */
    public static FloatComplex get(ByteBuffer buffer, int index) {
        return new FloatComplex(buffer.asFloatBuffer(), index);
    }

    /** The real part. */
    public float getReal() {
        return parts.get(realAt);
    }

    /** The imaginary part. */
    public float getImag() {
        return parts.get(realAt + 1);
    }

    /** Sets the real part. */
    public void putReal(float real) {
        parts.put(realAt, real);
    }

    /** Sets the imaginary part. */
    public void putImag(float imag) {
        parts.put(realAt + 1, imag);
    }

    /** A buffer that starts at this number. */
    public FloatBuffer getBuffer() {
        return realAt == 0 ? parts : MPI.slice(parts, realAt);
    }
}
