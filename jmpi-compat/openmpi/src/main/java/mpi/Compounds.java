package mpi;

import static io.jmpi.Datatype.DOUBLE;
import static io.jmpi.Datatype.FLOAT;
import static io.jmpi.Datatype.INT;
import static io.jmpi.Datatype.LONG;
import static io.jmpi.Datatype.SHORT;

/** The predefined types of two values. They are made at first use, since few programs need their classes. */
final class Compounds {
    private Compounds() {}

    static io.jmpi.Datatype<?> of(int kind) {
        return switch (kind) {
            case Datatype.INT2 -> INT.contiguous(2);
            case Datatype.SHORT_INT -> io.jmpi.Datatype.pair(SHORT, INT);
            case Datatype.LONG_INT -> io.jmpi.Datatype.pair(LONG, INT);
            case Datatype.FLOAT_INT -> io.jmpi.Datatype.pair(FLOAT, INT);
            case Datatype.DOUBLE_INT -> io.jmpi.Datatype.pair(DOUBLE, INT);
            case Datatype.FLOAT_COMPLEX -> FLOAT.contiguous(2);
            default -> DOUBLE.contiguous(2);
        };
    }

    /** Multiplies the complex numbers of a type whose array is {@code float[]} or {@code double[]}. */
    static io.jmpi.Op<Object> product(io.jmpi.Datatype<Object> complex) {
        return io.jmpi.Op.of(complex, (left, right, count) -> {
                    if (left instanceof float[] floats) {
                        multiply(floats, (float[]) right, count);
                    } else {
                        multiply((double[]) left, (double[]) right, count);
                    }
                })
                .commutative();
    }

    private static void multiply(float[] left, float[] right, int count) {
        for (int i = 0; i < 2 * count; i += 2) {
            float real = left[i] * right[i] - left[i + 1] * right[i + 1];
            right[i + 1] = left[i] * right[i + 1] + left[i + 1] * right[i];
            right[i] = real;
        }
    }

    private static void multiply(double[] left, double[] right, int count) {
        for (int i = 0; i < 2 * count; i += 2) {
            double real = left[i] * right[i] - left[i + 1] * right[i + 1];
            right[i + 1] = left[i] * right[i + 1] + left[i + 1] * right[i];
            right[i] = real;
        }
    }
}
