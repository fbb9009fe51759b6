package io.jmpi;

import io.jmpi.spi.Primitive;

/**
 * The type of a buffer's elements.
 *
 * @param <A> the array type that holds such elements: {@code double[]} for doubles, wherever they are stored. For a
 *     record {@code R} it is {@code R[]}, and for a struct that has no Java class it is {@code MemorySegment}.
 */
public sealed interface Datatype<A> permits Primitive {
    /** {@code byte} elements. */
    Datatype<byte[]> BYTE = Primitive.BYTE;

    /** {@code boolean} elements. */
    Datatype<boolean[]> BOOLEAN = Primitive.BOOLEAN;

    /** {@code char} elements. */
    Datatype<char[]> CHAR = Primitive.CHAR;

    /** {@code short} elements. */
    Datatype<short[]> SHORT = Primitive.SHORT;

    /** {@code int} elements. */
    Datatype<int[]> INT = Primitive.INT;

    /** {@code long} elements. */
    Datatype<long[]> LONG = Primitive.LONG;

    /** {@code float} elements. */
    Datatype<float[]> FLOAT = Primitive.FLOAT;

    /** {@code double} elements. */
    Datatype<double[]> DOUBLE = Primitive.DOUBLE;

    /** The bytes that one element takes in a message. */
    long size();
}
