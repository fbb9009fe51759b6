package mpjbuf;

import java.util.ArrayList;
import java.util.List;

/** What a section of a {@link Buffer} holds. A buffer grows as needed, so the dynamic types differ only in name. */
public final class Type {
    private static final List<Type> BY_CODE = new ArrayList<>();

    /** Elements of a {@code byte[]}. */
    public static final Type BYTE = next("BYTE");
    /** Elements of a {@code char[]}. */
    public static final Type CHAR = next("CHAR");
    /** Elements of a {@code short[]}. */
    public static final Type SHORT = next("SHORT");
    /** Elements of a {@code boolean[]}. */
    public static final Type BOOLEAN = next("BOOLEAN");
    /** Elements of an {@code int[]}. */
    public static final Type INT = next("INT");
    /** Elements of a {@code long[]}. */
    public static final Type LONG = next("LONG");
    /** Elements of a {@code float[]}. */
    public static final Type FLOAT = next("FLOAT");
    /** Elements of a {@code double[]}. */
    public static final Type DOUBLE = next("DOUBLE");
    /** Elements of an {@code Object[]}. */
    public static final Type OBJECT = next("OBJECT");
    /** As {@link #BYTE}. */
    public static final Type BYTE_DYNAMIC = next("BYTE_DYNAMIC");
    /** As {@link #CHAR}. */
    public static final Type CHAR_DYNAMIC = next("CHAR_DYNAMIC");
    /** As {@link #SHORT}. */
    public static final Type SHORT_DYNAMIC = next("SHORT_DYNAMIC");
    /** As {@link #BOOLEAN}. */
    public static final Type BOOLEAN_DYNAMIC = next("BOOLEAN_DYNAMIC");
    /** As {@link #INT}. */
    public static final Type INT_DYNAMIC = next("INT_DYNAMIC");
    /** As {@link #LONG}. */
    public static final Type LONG_DYNAMIC = next("LONG_DYNAMIC");
    /** As {@link #FLOAT}. */
    public static final Type FLOAT_DYNAMIC = next("FLOAT_DYNAMIC");
    /** As {@link #DOUBLE}. */
    public static final Type DOUBLE_DYNAMIC = next("DOUBLE_DYNAMIC");
    /** No type, which no section has. */
    public static final Type UNDEFINED = next("UNDEFINED");

    private final String name;
    private final int code;

    private Type(String name, int code) {
        this.name = name;
        this.code = code;
    }

    private static Type next(String name) {
        BY_CODE.add(new Type(name, BY_CODE.size()));
        return BY_CODE.getLast();
    }

    /** Its number, from 0 in the order above. */
    public int getCode() {
        return code;
    }

    /** The type with this number, or {@link #UNDEFINED}. */
    public static Type getType(int code) {
        return code >= 0 && code < BY_CODE.size() ? BY_CODE.get(code) : UNDEFINED;
    }

    @Override
    public String toString() {
        return name;
    }
}
