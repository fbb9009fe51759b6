package mpi;

import org.jspecify.annotations.Nullable;

/** A pattern of elements in one array. Every size, bound and displacement counts array elements, never bytes. */
public abstract class Datatype implements Freeable {
    /** The code of the basic type that this one is made of. */
    public int baseType;

    final TypeMap map;

    /** A type that holds nothing. */
    public Datatype() {
        this(TypeMap.empty(false, false));
    }

    Datatype(TypeMap map) {
        this.map = map;
        baseType = switch (map.element) {
            case NONE -> Codes.UNDEFINED;
            case BYTE -> 1;
            case CHAR -> 2;
            case SHORT -> 3;
            case BOOLEAN -> 4;
            case INT -> 5;
            case LONG -> 6;
            case FLOAT -> 7;
            case DOUBLE -> 8;
            case OBJECT -> 12;
        };
    }

    static TypeMap mapOf(@Nullable Datatype type) {
        return Errors.required(type, "datatype").map;
    }

    /** The same as {@link #baseType}. */
    public int getType() {
        return baseType;
    }

    /** The bytes of one array element, or 0 for objects. */
    public int getByteSize() {
        return map.element.bytes();
    }

    /** The distance from one item to the next. */
    public int Extent() throws MPIException {
        return map.extent();
    }

    /** The number of elements in one item. */
    public int Size() throws MPIException {
        return map.size;
    }

    /** The lower bound. */
    public int Lb() throws MPIException {
        return map.lb;
    }

    /** The upper bound. */
    public int Ub() throws MPIException {
        return map.ub;
    }

    /** Prepares the type now. Otherwise its first use does. */
    public void Commit() throws MPIException {
        if (map.element.bytes() > 0) {
            Errors.run(map::type);
        }
    }

    /** There is nothing to release: the garbage collector takes a type. */
    @Override
    public void free() {}

    /** As {@link #free()}. */
    public void Free() {}

    /** As {@link #free()}. */
    @Override
    @SuppressWarnings({"removal", "Finalize"}) // programs call it; the JVM ignores an empty one
    public void finalize() throws MPIException {}

    /** {@code count} items, one after another. */
    public static Datatype Contiguous(int count, Datatype oldtype) throws MPIException {
        return new Contiguous(count, oldtype);
    }

    /** Blocks whose starts are {@code stride} extents apart. */
    public static Datatype Vector(int count, int blocklength, int stride, Datatype oldtype) throws MPIException {
        return new Vector(count, blocklength, stride, oldtype, true);
    }

    /** Blocks whose starts are {@code stride} array elements apart. */
    public static Datatype Hvector(int count, int blocklength, int stride, Datatype oldtype) throws MPIException {
        return new Vector(count, blocklength, stride, oldtype, false);
    }

    /** Blocks at displacements that count extents. */
    public static Datatype Indexed(int[] blocklengths, int[] displacements, Datatype oldtype) throws MPIException {
        return new Indexed(blocklengths, displacements, oldtype, true);
    }

    /** Blocks at displacements that count array elements. */
    public static Datatype Hindexed(int[] blocklengths, int[] displacements, Datatype oldtype) throws MPIException {
        return new Indexed(blocklengths, displacements, oldtype, false);
    }

    /** Blocks of different types with one base type, and the markers {@link MPI#LB} and {@link MPI#UB}. */
    public static Datatype Struct(int[] blocklengths, int[] displacements, Datatype[] types) throws MPIException {
        return new Struct(blocklengths, displacements, types);
    }
}
