package mpi;

import io.jmpi.Blocks;
import io.jmpi.Buf;
import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The type of a buffer's elements. Bounds and sizes count the primitives that it is built from, and bytes for structs
 * and pairs. The "H", struct and resized constructors take bytes.
 */
public final class Datatype implements Freeable, Cloneable {
    static final int NULL = 0;
    static final int BYTE = 1;
    static final int CHAR = 2;
    static final int SHORT = 3;
    static final int BOOLEAN = 4;
    static final int INT = 5;
    static final int LONG = 6;
    static final int FLOAT = 7;
    static final int DOUBLE = 8;
    static final int PACKED = 9;
    static final int INT2 = 10;
    static final int SHORT_INT = 11;
    static final int LONG_INT = 12;
    static final int FLOAT_INT = 13;
    static final int DOUBLE_INT = 14;
    static final int FLOAT_COMPLEX = 15;
    static final int DOUBLE_COMPLEX = 16;
    private static final int DERIVED = -1;

    private static final Datatype[] PREDEFINED = {
        new Datatype(NULL, NULL, 1, null, "MPI_DATATYPE_NULL"),
        new Datatype(BYTE, BYTE, 1, io.jmpi.Datatype.BYTE, "MPI_UINT8_T"),
        new Datatype(CHAR, CHAR, 2, io.jmpi.Datatype.CHAR, "MPI_UINT16_T"),
        new Datatype(SHORT, SHORT, 2, io.jmpi.Datatype.SHORT, "MPI_INT16_T"),
        new Datatype(BOOLEAN, BOOLEAN, 1, io.jmpi.Datatype.BOOLEAN, "MPI_UINT8_T"),
        new Datatype(INT, INT, 4, io.jmpi.Datatype.INT, "MPI_INT32_T"),
        new Datatype(LONG, LONG, 8, io.jmpi.Datatype.LONG, "MPI_INT64_T"),
        new Datatype(FLOAT, FLOAT, 4, io.jmpi.Datatype.FLOAT, "MPI_FLOAT"),
        new Datatype(DOUBLE, DOUBLE, 8, io.jmpi.Datatype.DOUBLE, "MPI_DOUBLE"),
        new Datatype(PACKED, PACKED, 1, io.jmpi.Datatype.BYTE, "MPI_PACKED"),
        new Datatype(INT2, BYTE, 1, io.jmpi.Datatype.INT, "MPI_2INT"),
        new Datatype(SHORT_INT, BYTE, 1, null, "MPI_SHORT_INT"),
        new Datatype(LONG_INT, BYTE, 1, null, "MPI_LONG_INT"),
        new Datatype(FLOAT_INT, BYTE, 1, null, "MPI_FLOAT_INT"),
        new Datatype(DOUBLE_INT, BYTE, 1, null, "MPI_DOUBLE_INT"),
        new Datatype(FLOAT_COMPLEX, FLOAT, 4, io.jmpi.Datatype.FLOAT, "MPI_C_FLOAT_COMPLEX"),
        new Datatype(DOUBLE_COMPLEX, DOUBLE, 8, io.jmpi.Datatype.DOUBLE, "MPI_C_DOUBLE_COMPLEX")
    };

    final int baseType;
    final int baseSize;
    private final int kind;

    /** What all its data is, or null for a struct. */
    private final io.jmpi.@Nullable Datatype<?> primitive;

    /** Null once freed, and for a compound until its first use. It is immutable, so threads may race to set it. */
    private io.jmpi.@Nullable Datatype<?> type;

    private String name;
    private @Nullable Attributes attributes;

    private Datatype(int kind, int baseType, int baseSize, io.jmpi.@Nullable Datatype<?> primitive, String name) {
        this.kind = kind;
        this.baseType = baseType;
        this.baseSize = baseSize;
        this.primitive = primitive;
        this.name = name;
        type = kind < INT2 ? primitive : null;
    }

    static Datatype predefined(int kind) {
        return PREDEFINED[kind];
    }

    private Datatype derive(io.jmpi.Datatype<?> layout) {
        Datatype derived = new Datatype(DERIVED, baseType, baseSize, primitive, "");
        derived.type = layout;
        return derived;
    }

    @SuppressWarnings("unchecked") // this API checks buffers against types when it runs
    io.jmpi.Datatype<Object> type() {
        io.jmpi.Datatype<?> known = type;
        if (known == null) {
            if (kind < INT2) {
                throw new MpiException(ErrorClass.TYPE, "the datatype is DATATYPE_NULL or has been freed");
            }
            known = Compounds.of(kind);
            type = known;
        }
        return (io.jmpi.Datatype<Object>) known;
    }

    /** The first elements of an array or NIO buffer. A {@link ByteBuffer} is plain memory, whatever its order. */
    Buf<Object> view(@Nullable Object buffer, int count) {
        return view(buffer, 0, count);
    }

    /** The elements from this many extents on. */
    @SuppressWarnings({"unchecked", "ReferenceEquality"}) // the types are the same, and primitives are singletons
    Buf<Object> view(@Nullable Object buffer, long offset, long count) {
        Buf<?> whole = Storage.whole(buffer);
        if (whole.type() == type && count != 0) {
            return (Buf<Object>) whole.slice(offset, count);
        }
        return viewAtByte(buffer, Math.multiplyExact(offset, type().extent()), count);
    }

    Buf<Object> viewAtByte(@Nullable Object buffer, long byteOffset, long count) {
        io.jmpi.Datatype<Object> element = type();
        if (count == 0) {
            return Storage.whole(null).as(element, 0, 0);
        }
        if (buffer == null && count > 0 && element.size() > 0) {
            throw new MpiException(ErrorClass.BUFFER, "the buffer is null, but the count is " + count);
        }
        if (kind == DERIVED && buffer instanceof Buffer slice && lowestByte(element, byteOffset, count) < 0) {
            Buf<Object> below = Storage.reachingBelow(slice, element, byteOffset, count);
            if (below != null) {
                return below;
            }
        }
        Buf<?> whole = Storage.whole(buffer);
        io.jmpi.Datatype<?> held = whole.type();
        boolean same = held.equals(primitive);
        if (held.equals(io.jmpi.Datatype.BYTE) || (same && byteOffset % held.size() == 0)) {
            return whole.as(element, byteOffset / held.size(), count);
        }
        // As in C, any other type reads the memory as plain bytes.
        return Buf.of(Storage.bytes(buffer), element, byteOffset, count);
    }

    private static long lowestByte(io.jmpi.Datatype<?> element, long byteOffset, long count) {
        return byteOffset + element.trueLowerBound() + Math.min(0, (count - 1) * element.extent());
    }

    /** As {@link #view(Object, int)} for arithmetic, which has to read a {@link ByteBuffer} in its own byte order. */
    Buf<Object> operand(@Nullable Object buffer, int count) {
        if (buffer instanceof ByteBuffer bytes && Storage.isForeignBytes(bytes)) {
            return Buf.of(bytes.duplicate().clear().order(bytes.order()), type(), 0, count);
        }
        return view(buffer, 0, count);
    }

    /** The first {@code n} blocks, whose displacements count extents. */
    Blocks<Object> blocks(@Nullable Object buffer, int[] counts, int[] displacements, int n) {
        if (counts.length < n || displacements.length < n) {
            throw new MpiException(
                    ErrorClass.COUNT,
                    counts.length + " counts and " + displacements.length + " displacements are too few for " + n
                            + " ranks");
        }
        long first = Long.MAX_VALUE;
        long end = Long.MIN_VALUE;
        for (int i = 0; i < n; i++) {
            if (counts[i] > 0) {
                first = Math.min(first, displacements[i]);
                end = Math.max(end, (long) displacements[i] + counts[i]);
            }
        }
        long[] offsets = new long[n];
        for (int i = 0; i < n; i++) {
            offsets[i] = counts[i] > 0 ? displacements[i] - first : 0;
        }
        Buf<Object> all = first < end ? view(buffer, first, end - first) : view(buffer, 0, 0);
        return all.blocks(widened(counts, n), offsets);
    }

    private static long[] widened(int[] values, int n) {
        if (values.length < n) {
            throw new MpiException(ErrorClass.ARG, "there are " + n + " blocks but " + values.length + " offsets");
        }
        long[] wide = new long[n];
        for (int i = 0; i < n; i++) {
            wide[i] = values[i];
        }
        return wide;
    }

    private int inBaseElements(long bytes) {
        long elements = bytes / baseSize;
        return elements == (int) elements ? (int) elements : MPI.UNDEFINED;
    }

    /** Where the extent starts. */
    public int getLb() throws MPIException {
        return Guard.get(() -> inBaseElements(type().lowerBound()));
    }

    /** The distance from one element to the next. */
    public int getExtent() throws MPIException {
        return Guard.get(() -> inBaseElements(type().extent()));
    }

    /** Where the data starts. */
    public int getTrueLb() throws MPIException {
        return Guard.get(() -> inBaseElements(type().trueLowerBound()));
    }

    /** The distance from the start of the data to its end. */
    public int getTrueExtent() throws MPIException {
        return Guard.get(() -> inBaseElements(type().trueExtent()));
    }

    /** How much data one element holds. */
    public int getSize() throws MPIException {
        return Guard.get(() -> inBaseElements(type().size()));
    }

    /** Checks that the type is not null. A type works as soon as it is made. */
    public void commit() throws MPIException {
        Guard.run(this::type);
    }

    /** Makes this type null. Operations and types that use it are not affected. */
    @Override
    public void free() throws MPIException {
        Guard.run(() -> {
            if (kind != DERIVED || type == null) {
                throw new MpiException(ErrorClass.TYPE, "a predefined or freed datatype cannot be freed");
            }
            type = null;
        });
    }

    /** Whether it is {@link MPI#DATATYPE_NULL} or freed. */
    public boolean isNull() {
        return type == null && kind < INT2;
    }

    /** As {@link #dup}, with an unchecked exception. */
    @Override
    public Datatype clone() {
        try {
            return dup();
        } catch (MPIException e) {
            throw new IllegalStateException(e.getMessage(), e);
        }
    }

    /** A copy, with the attributes. */
    public Datatype dup() throws MPIException {
        return Guard.get(() -> {
            Datatype copy = derive(type());

            copy.name = "Dup " + name;
            copy.attributes = attributes().copy();
            return copy;
        });
    }

    /** {@code count} elements, one after another. */
    public static Datatype createContiguous(int count, Datatype oldType) throws MPIException {
        return Guard.get(() -> oldType.derive(oldType.type().contiguous(count)));
    }

    /** {@code count} blocks, whose starts are {@code stride} extents apart. */
    public static Datatype createVector(int count, int blockLength, int stride, Datatype oldType) throws MPIException {
        return Guard.get(() -> oldType.derive(oldType.type().vector(count, blockLength, stride)));
    }

    /** As {@link #createVector}, with the stride in bytes. */
    public static Datatype createHVector(int count, int blockLength, int stride, Datatype oldType) throws MPIException {
        return Guard.get(() -> oldType.derive(oldType.type().vectorBytes(count, blockLength, stride)));
    }

    /** Blocks at displacements that count extents. */
    public static Datatype createIndexed(int[] blockLengths, int[] displacements, Datatype oldType)
            throws MPIException {
        return Guard.get(() -> {
            int n = blockLengths.length;
            return oldType.derive(oldType.type().indexed(widened(blockLengths, n), widened(displacements, n)));
        });
    }

    /** As {@link #createIndexed}, with displacements in bytes. */
    public static Datatype createHIndexed(int[] blockLengths, int[] displacements, Datatype oldType)
            throws MPIException {
        return Guard.get(() -> {
            int n = blockLengths.length;
            return oldType.derive(oldType.type().indexedBytes(widened(blockLengths, n), widened(displacements, n)));
        });
    }

    /** Blocks of any types, at displacements in bytes. */
    public static Datatype createStruct(int[] blockLengths, int[] displacements, Datatype[] types) throws MPIException {
        return Guard.get(() -> {
            int n = blockLengths.length;
            io.jmpi.Datatype<?>[] members = new io.jmpi.Datatype<?>[Math.min(n, types.length)];
            for (int i = 0; i < members.length; i++) {
                members[i] = types[i].type();
            }
            Datatype struct = new Datatype(DERIVED, BYTE, 1, null, "");
            struct.type = io.jmpi.Datatype.struct(widened(blockLengths, n), widened(displacements, n), members);
            return struct;
        });
    }

    /** The same data with other bounds, in bytes. */
    public static Datatype createResized(Datatype oldType, int lb, int extent) throws MPIException {
        return Guard.get(() -> oldType.derive(oldType.type().resized(lb, extent)));
    }

    /** Names the type on this rank. */
    public void setName(String name) throws MPIException {
        commit();
        this.name = name;
    }

    /** The type's name on this rank. */
    public String getName() throws MPIException {
        MPI.check();
        return name;
    }

    /** A new key for attributes. */
    public static int createKeyval() throws MPIException {
        return Guard.get(Attributes::createKey);
    }

    /** Gives up a key. */
    public static void freeKeyval(int keyval) throws MPIException {
        Guard.run(() -> Attributes.freeKey(keyval));
    }

    /** Stores a copy of a serializable value. */
    public void setAttr(int keyval, Object value) throws MPIException {
        Guard.run(() -> attributes().set(keyval, value));
    }

    /** A copy of the value, or null if there is none. */
    public @Nullable Object getAttr(int keyval) throws MPIException {
        return Guard.<@Nullable Object>get(() -> attributes().get(keyval));
    }

    /** Removes a value. */
    public void deleteAttr(int keyval) throws MPIException {
        Guard.run(() -> attributes().delete(keyval));
    }

    private synchronized Attributes attributes() {
        if (attributes == null) {
            attributes = new Attributes();
        }
        return attributes;
    }
}
