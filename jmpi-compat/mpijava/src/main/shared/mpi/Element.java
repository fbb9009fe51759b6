package mpi;

import io.jmpi.Buf;
import org.jspecify.annotations.Nullable;

/** What the arrays of a datatype hold. */
enum Element {
    /** Of the types that hold no data, such as the bounds. */
    NONE(Object[].class, null),
    BYTE(byte[].class, io.jmpi.Datatype.BYTE),
    CHAR(char[].class, io.jmpi.Datatype.CHAR),
    SHORT(short[].class, io.jmpi.Datatype.SHORT),
    BOOLEAN(boolean[].class, io.jmpi.Datatype.BOOLEAN),
    INT(int[].class, io.jmpi.Datatype.INT),
    LONG(long[].class, io.jmpi.Datatype.LONG),
    FLOAT(float[].class, io.jmpi.Datatype.FLOAT),
    DOUBLE(double[].class, io.jmpi.Datatype.DOUBLE),
    OBJECT(Object[].class, null);

    final Class<?> arrayClass;

    @SuppressWarnings("ImmutableEnumChecker") // datatypes are immutable
    private final io.jmpi.@Nullable Datatype<?> primitive;

    Element(Class<?> arrayClass, io.jmpi.@Nullable Datatype<?> primitive) {
        this.arrayClass = arrayClass;
        this.primitive = primitive;
    }

    int bytes() {
        return primitive == null ? 0 : (int) primitive.size();
    }

    @SuppressWarnings("unchecked") // the old API checks arrays when it runs
    io.jmpi.Datatype<Object> primitive() {
        return (io.jmpi.Datatype<Object>) (primitive == null ? io.jmpi.Datatype.BYTE : primitive);
    }

    @SuppressWarnings("unchecked") // as above
    Buf<Object> view(Object array) {
        Buf<?> view = switch (this) {
            case BYTE -> Buf.of((byte[]) array);
            case CHAR -> Buf.of((char[]) array);
            case SHORT -> Buf.of((short[]) array);
            case BOOLEAN -> Buf.of((boolean[]) array);
            case INT -> Buf.of((int[]) array);
            case LONG -> Buf.of((long[]) array);
            case FLOAT -> Buf.of((float[]) array);
            case DOUBLE -> Buf.of((double[]) array);
            case NONE, OBJECT -> Buf.of(new byte[0]);
        };
        return (Buf<Object>) view;
    }
}
