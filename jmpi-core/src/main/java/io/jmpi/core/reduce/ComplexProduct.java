package io.jmpi.core.reduce;

import io.jmpi.datatype.ElementType;
import java.util.Objects;

/** The product of complex numbers, by the textbook's formula. Floats are multiplied as doubles, and rounded once. */
final class ComplexProduct extends Reduction {
    private final ElementType<?> part;
    private final boolean oneNan;

    ComplexProduct(ElementType<?> part, boolean oneNan) {
        this.part = part;
        this.oneNan = oneNan;
    }

    @Override
    public int elementBytes() {
        return 2 << part.shift();
    }

    @Override
    public void apply(
            Object left, long leftOffset, Object right, long rightOffset, Object into, long intoOffset, long bytes) {
        Block a = Block.ofThisThread(part, Block.LEFT);
        Block b = Block.ofThisThread(part, Block.RIGHT);
        for (long done = 0, length; done < bytes; done += length) {
            length = Math.min((long) Block.ELEMENTS << part.shift(), bytes - done);
            a.load(left, leftOffset + done, length);
            b.load(right, rightOffset + done, length);
            int parts = (int) (length >> part.shift());
            if (a.array() instanceof double[] doubles) {
                multiply(doubles, (double[]) b.array(), parts);
            } else {
                multiply((float[]) a.array(), (float[]) b.array(), parts);
            }
            if (oneNan) {
                Objects.requireNonNull(Kernels.of(part.arrayClass())).unifyNans(a.array(), 0, parts);
            }
            a.store(into, intoOffset + done, length);
        }
    }

    private static void multiply(double[] a, double[] b, int parts) {
        for (int i = 0; i < parts; i += 2) {
            double real = a[i] * b[i] - a[i + 1] * b[i + 1];
            a[i + 1] = a[i] * b[i + 1] + a[i + 1] * b[i];
            a[i] = real;
        }
    }

    private static void multiply(float[] a, float[] b, int parts) {
        for (int i = 0; i < parts; i += 2) {
            double real = (double) a[i] * b[i] - (double) a[i + 1] * b[i + 1];
            a[i + 1] = (float) ((double) a[i] * b[i + 1] + (double) a[i + 1] * b[i]);
            a[i] = (float) real;
        }
    }

    /** A piece of a message may end inside a number. */
    @Override
    public boolean predefined() {
        return false;
    }

    @Override
    public Reduction withOneNan() {
        return new ComplexProduct(part, true);
    }
}
