package io.jmpi.datatype;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Moves the records of one class to bytes and back. {@link MoverGenerator} writes the subclass, which calls the static methods. */
abstract class RecordMover {
    private static final VarHandle CHARS = MethodHandles.byteArrayViewVarHandle(char[].class, ByteOrder.nativeOrder());
    private static final VarHandle SHORTS =
            MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.nativeOrder());
    private static final VarHandle INTS = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.nativeOrder());
    private static final VarHandle LONGS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.nativeOrder());
    private static final VarHandle FLOATS =
            MethodHandles.byteArrayViewVarHandle(float[].class, ByteOrder.nativeOrder());
    private static final VarHandle DOUBLES =
            MethodHandles.byteArrayViewVarHandle(double[].class, ByteOrder.nativeOrder());

    /** Writes the elements from {@code first} to before {@code end} at the start of the bytes, and a null one as zeros. */
    abstract void write(@Nullable Object[] records, int first, int end, byte[] to);

    abstract void read(@Nullable Object[] records, int first, int end, byte[] from);

    static void clear(byte[] to, int at, int bytes) {
        Arrays.fill(to, at, at + bytes, (byte) 0);
    }

    static Object present(@Nullable Object nested, String path) {
        if (nested == null) {
            throw new IllegalArgumentException(path + " is null, and a buffer has no room to say so");
        }
        return nested;
    }

    @SuppressWarnings("EnumOrdinal") // the ranks have the same class
    static int ordinalOf(@Nullable Object constant) {
        return constant == null ? -1 : ((Enum<?>) constant).ordinal();
    }

    static @Nullable Object constantOf(int ordinal, Object[] constants, String path) {
        if (ordinal < -1 || ordinal >= constants.length) {
            throw new IllegalArgumentException(path + " has no constant with the ordinal " + ordinal);
        }
        return ordinal < 0 ? null : constants[ordinal];
    }

    static void put(byte[] to, int at, boolean value) {
        to[at] = (byte) (value ? 1 : 0);
    }

    static boolean getBoolean(byte[] from, int at) {
        return from[at] != 0;
    }

    static void put(byte[] to, int at, byte value) {
        to[at] = value;
    }

    static byte getByte(byte[] from, int at) {
        return from[at];
    }

    static void put(byte[] to, int at, char value) {
        CHARS.set(to, at, value);
    }

    static char getChar(byte[] from, int at) {
        return (char) CHARS.get(from, at);
    }

    static void put(byte[] to, int at, short value) {
        SHORTS.set(to, at, value);
    }

    static short getShort(byte[] from, int at) {
        return (short) SHORTS.get(from, at);
    }

    static void put(byte[] to, int at, int value) {
        INTS.set(to, at, value);
    }

    static int getInt(byte[] from, int at) {
        return (int) INTS.get(from, at);
    }

    static void put(byte[] to, int at, long value) {
        LONGS.set(to, at, value);
    }

    static long getLong(byte[] from, int at) {
        return (long) LONGS.get(from, at);
    }

    static void put(byte[] to, int at, float value) {
        FLOATS.set(to, at, value);
    }

    static float getFloat(byte[] from, int at) {
        return (float) FLOATS.get(from, at);
    }

    static void put(byte[] to, int at, double value) {
        DOUBLES.set(to, at, value);
    }

    static double getDouble(byte[] from, int at) {
        return (double) DOUBLES.get(from, at);
    }
}
