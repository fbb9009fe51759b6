package io.jmpi.jni;

/**
 * Copies between primitive arrays and native memory. The interpreter runs one in a thirtieth of the time of a segment's
 * copy, and the compilers have nothing to do for it. Only once {@link Jni#unavailable} has returned null.
 */
public final class ArrayAccess {
    // The kinds of array.
    public static final int BYTE = 0;
    public static final int CHAR = 1;
    public static final int SHORT = 2;
    public static final int INT = 3;
    public static final int LONG = 4;
    public static final int FLOAT = 5;
    public static final int DOUBLE = 6;

    /** The base-2 logarithm of each kind's element size, in four bits each. */
    public static final int SHIFTS = 0x3232110;

    private ArrayAccess() {}

    /** The range, in bytes, must be whole elements of the array. Nothing is checked. */
    public static native void read(Object array, int kind, long offset, long to, long bytes);

    public static native void write(long from, Object array, int kind, long offset, long bytes);

    /** Lets long copies pin their array meanwhile. */
    static native void allowBriefPins();
}
