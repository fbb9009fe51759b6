package io.jmpi.spi;

import io.jmpi.Datatype;
import java.util.List;

/**
 * One of the eight primitive element types.
 *
 * @param code its number in a frame's header
 * @param shift the base-2 logarithm of its size
 */
public record Primitive<A>(int code, int shift, Class<A> arrayClass) implements Datatype<A> {
    public static final Primitive<byte[]> BYTE = new Primitive<>(0, 0, byte[].class);
    public static final Primitive<boolean[]> BOOLEAN = new Primitive<>(1, 0, boolean[].class);
    public static final Primitive<char[]> CHAR = new Primitive<>(2, 1, char[].class);
    public static final Primitive<short[]> SHORT = new Primitive<>(3, 1, short[].class);
    public static final Primitive<int[]> INT = new Primitive<>(4, 2, int[].class);
    public static final Primitive<long[]> LONG = new Primitive<>(5, 3, long[].class);
    public static final Primitive<float[]> FLOAT = new Primitive<>(6, 2, float[].class);
    public static final Primitive<double[]> DOUBLE = new Primitive<>(7, 3, double[].class);

    /** Indexed by code. */
    public static final List<Primitive<?>> ALL = List.of(BYTE, BOOLEAN, CHAR, SHORT, INT, LONG, FLOAT, DOUBLE);

    @Override
    public long size() {
        return 1L << shift;
    }

    @Override
    public String toString() {
        return arrayClass.componentType().getName();
    }
}
