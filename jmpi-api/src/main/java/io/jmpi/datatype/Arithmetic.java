package io.jmpi.datatype;

/** What a type's primitives are to a predefined operator. */
public enum Arithmetic {
    /** Each is a number. */
    PLAIN,
    /** Each two are a complex number. */
    COMPLEX,
    /** Floats that stand in for float16s during a reduction. */
    WIDENED_FLOAT16,
    /** The same for bfloat16s. */
    WIDENED_BFLOAT16,
    /** Some stand for an enum, or only some are parts of complex numbers. */
    NONE;

    Arithmetic and(Arithmetic other) {
        return this == other ? this : NONE;
    }
}
