package io.jmpi.datatype;

import io.jmpi.Datatype;
import io.jmpi.TypeContents;
import java.util.List;

/**
 * An element type as messages know it: one of the primitives, which are Java's eight and two floats of 16 bits, or a {@link Derived} type, which travels as the
 * primitive that it is made of. {@link #size} is that of a whole element; {@link #basic} gives the primitive alone.
 */
public sealed class ElementType<A> implements Datatype<A> permits Derived {
    public static final ElementType<byte[]> BYTE = new ElementType<>(0, 0, 1, byte[].class);
    public static final ElementType<boolean[]> BOOLEAN = new ElementType<>(1, 0, 1, boolean[].class);
    public static final ElementType<char[]> CHAR = new ElementType<>(2, 1, 2, char[].class);
    public static final ElementType<short[]> SHORT = new ElementType<>(3, 1, 2, short[].class);
    public static final ElementType<int[]> INT = new ElementType<>(4, 2, 4, int[].class);
    public static final ElementType<long[]> LONG = new ElementType<>(5, 3, 8, long[].class);
    public static final ElementType<float[]> FLOAT = new ElementType<>(6, 2, 4, float[].class);
    public static final ElementType<double[]> DOUBLE = new ElementType<>(7, 3, 8, double[].class);

    public static final ElementType<short[]> FLOAT16 = new ElementType<>(8, 1, 2, short[].class);
    public static final ElementType<short[]> BFLOAT16 = new ElementType<>(9, 1, 2, short[].class);

    /** Indexed by code. */
    public static final List<ElementType<?>> ALL =
            List.of(BYTE, BOOLEAN, CHAR, SHORT, INT, LONG, FLOAT, DOUBLE, FLOAT16, BFLOAT16);

    /** Codes stay below this, which leaves room for more primitives. The runtime numbers other kinds of message above it. */
    public static final int CODES = 32;

    private final int code;
    private final int shift;
    private final long size;
    private final Class<A> arrayClass;

    /** Negative until it is needed. Threads may race to set it. */
    private int signature = -1;

    ElementType(int code, int shift, long size, Class<A> arrayClass) {
        this.code = code;
        this.shift = shift;
        this.size = size;
        this.arrayClass = arrayClass;
    }

    /** The place of {@link #basic} in {@link #ALL}. */
    public final int code() {
        return code;
    }

    /** What a message says of its type: the {@link TypeSignature#period}, which is the code unless the type is mixed. */
    public final int signature() {
        return signature >= 0 ? signature : findSignature();
    }

    private int findSignature() {
        signature = isMixed() ? TypeSignature.of(this, size).period() : code;
        return signature;
    }

    /** The base-2 logarithm of the size of {@link #basic}. */
    public final int shift() {
        return shift;
    }

    public final Class<A> arrayClass() {
        return arrayClass;
    }

    /** The primitive that this type is made of, or BYTE if it mixes several. */
    public final ElementType<?> basic() {
        return ALL.get(code);
    }

    public boolean isDerived() {
        return false;
    }

    /** Whether it is made of one of the floats of 16 bits. */
    public final boolean isHalf() {
        return code >= FLOAT16.code;
    }

    public Arithmetic arithmetic() {
        return Arithmetic.PLAIN;
    }

    public final boolean isComplex() {
        return isDerived() && arithmetic() == Arithmetic.COMPLEX;
    }

    /** Whether it holds primitives of several types. */
    public boolean isMixed() {
        return false;
    }

    /** The whole elements in so many bytes of a message. */
    public final long countIn(long bytes) {
        return size == 1L << shift ? bytes >> shift : size == 0 ? 0 : bytes / size;
    }

    /** The whole primitives in so many bytes of a message. */
    public final long basicCountIn(long bytes) {
        if (!isMixed()) {
            return bytes >> shift;
        }
        Shape shape = typemap().shape();
        return bytes / size * shape.primitives() + Shape.primitivesBefore(shape, bytes % size);
    }

    /** The type of the elements of an {@code A} that jmpi makes: a primitive, a record type or a struct. */
    public ElementType<A> unit() {
        return this;
    }

    public Typemap typemap() {
        return Typemap.of(this);
    }

    @Override
    public final long size() {
        return size;
    }

    @Override
    public long extent() {
        return size;
    }

    @Override
    public final long lowerBound() {
        return typemap().lower();
    }

    @Override
    public final long trueLowerBound() {
        return typemap().trueLower();
    }

    @Override
    public final long trueExtent() {
        return typemap().trueUpper() - typemap().trueLower();
    }

    @Override
    public final Datatype<A> contiguous(long count) {
        return Constructors.contiguous(this, count);
    }

    @Override
    public final Datatype<A> vector(long count, long blockLength, long stride) {
        return Constructors.vector(this, count, blockLength, stride, false);
    }

    @Override
    public final Datatype<A> vectorBytes(long count, long blockLength, long strideBytes) {
        return Constructors.vector(this, count, blockLength, strideBytes, true);
    }

    @Override
    public final Datatype<A> indexed(long[] blockLengths, long[] offsets) {
        return Constructors.indexed(this, blockLengths, offsets, false);
    }

    @Override
    public final Datatype<A> indexed(long blockLength, long[] offsets) {
        return indexed(Constructors.filled(offsets.length, blockLength), offsets);
    }

    @Override
    public final Datatype<A> indexedBytes(long[] blockLengths, long[] byteOffsets) {
        return Constructors.indexed(this, blockLengths, byteOffsets, true);
    }

    @Override
    public final Datatype<A> indexedBytes(long blockLength, long[] byteOffsets) {
        return indexedBytes(Constructors.filled(byteOffsets.length, blockLength), byteOffsets);
    }

    @Override
    public final Datatype<A> subarray(long[] sizes, long[] subsizes, long[] starts, Order order) {
        return Constructors.subarray(this, sizes, subsizes, starts, order);
    }

    @Override
    public final Datatype<A> darray(long[] sizes, List<Distribution> distributions, int[] grid, int rank, Order order) {
        return Constructors.darray(this, sizes, distributions, grid, rank, order);
    }

    @Override
    public TypeContents contents() {
        return new TypeContents.Predefined(toString());
    }

    @Override
    public final Datatype<A> resized(long lowerBound, long extent) {
        return Constructors.resized(this, lowerBound, extent);
    }

    @Override
    public String toString() {
        return !isHalf() ? arrayClass.componentType().getName() : code == FLOAT16.code ? "float16" : "bfloat16";
    }
}
