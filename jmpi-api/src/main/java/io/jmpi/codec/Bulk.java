package io.jmpi.codec;

import java.nio.ByteBuffer;

/** The primitive arrays, which are copied in runs. The order is part of the format. */
@SuppressWarnings("EnumOrdinal")
enum Bulk {
    BOOLEANS(boolean.class, 1),
    BYTES(byte.class, 1),
    CHARS(char.class, 2),
    SHORTS(short.class, 2),
    INTS(int.class, 4),
    LONGS(long.class, 8),
    FLOATS(float.class, 4),
    DOUBLES(double.class, 8);

    private static final Bulk[] ALL = values();

    final Class<?> element;
    final int size;

    Bulk(Class<?> element, int size) {
        this.element = element;
        this.size = size;
    }

    static Bulk of(Class<?> element) {
        for (Bulk bulk : ALL) {
            if (bulk.element == element) {
                return bulk;
            }
        }
        throw new IllegalArgumentException(element + " is not primitive");
    }

    static Bulk ofCode(int code) {
        if (code < 0 || code >= ALL.length) {
            throw new IllegalArgumentException("no primitive type has the code " + code);
        }
        return ALL[code];
    }

    int code() {
        return ordinal();
    }

    /** Advances the buffer. */
    void put(ByteBuffer to, Object array, int from, int count) {
        int start = to.position();
        switch (this) {
            case BOOLEANS -> {
                for (int i = 0; i < count; i++) {
                    to.put((byte) (((boolean[]) array)[from + i] ? 1 : 0));
                }
            }
            case BYTES -> to.put((byte[]) array, from, count);
            case CHARS -> to.asCharBuffer().put((char[]) array, from, count);
            case SHORTS -> to.asShortBuffer().put((short[]) array, from, count);
            case INTS -> to.asIntBuffer().put((int[]) array, from, count);
            case LONGS -> to.asLongBuffer().put((long[]) array, from, count);
            case FLOATS -> to.asFloatBuffer().put((float[]) array, from, count);
            case DOUBLES -> to.asDoubleBuffer().put((double[]) array, from, count);
        }
        to.position(start + count * size);
    }

    /** Advances the buffer. */
    void get(ByteBuffer from, Object array, int to, int count) {
        int start = from.position();
        switch (this) {
            case BOOLEANS -> {
                for (int i = 0; i < count; i++) {
                    ((boolean[]) array)[to + i] = from.get() != 0;
                }
            }
            case BYTES -> from.get((byte[]) array, to, count);
            case CHARS -> from.asCharBuffer().get((char[]) array, to, count);
            case SHORTS -> from.asShortBuffer().get((short[]) array, to, count);
            case INTS -> from.asIntBuffer().get((int[]) array, to, count);
            case LONGS -> from.asLongBuffer().get((long[]) array, to, count);
            case FLOATS -> from.asFloatBuffer().get((float[]) array, to, count);
            case DOUBLES -> from.asDoubleBuffer().get((double[]) array, to, count);
        }
        from.position(start + count * size);
    }
}
