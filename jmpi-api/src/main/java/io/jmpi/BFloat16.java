package io.jmpi;

/** Converts the elements of {@link Datatype#BFLOAT16}. {@link Float} has the same for {@link Datatype#FLOAT16}. */
public final class BFloat16 {
    private static final short NAN = 0x7fc0;

    private BFloat16() {}

    /** The nearest value, or of two the one whose last bit is 0. */
    public static short fromFloat(float value) {
        int bits = Float.floatToRawIntBits(value);
        return Float.isNaN(value) ? NAN : (short) ((bits + 0x7fff + ((bits >>> 16) & 1)) >>> 16);
    }

    /** The very value. */
    public static float toFloat(short bits) {
        return Float.intBitsToFloat(bits << 16);
    }
}
