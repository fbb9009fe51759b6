package io.jmpi.datatype;

/** The predefined types whose arithmetic is not that of their primitives. They are apart from {@link ElementType}, which every rank loads. */
public final class NumberTypes {
    public static final ElementType<float[]> COMPLEX_FLOAT =
            of("complex float", ElementType.FLOAT, 2, Arithmetic.COMPLEX);
    public static final ElementType<double[]> COMPLEX_DOUBLE =
            of("complex double", ElementType.DOUBLE, 2, Arithmetic.COMPLEX);

    private static final ElementType<float[]> WIDENED_FLOAT16 =
            of("float16", ElementType.FLOAT, 1, Arithmetic.WIDENED_FLOAT16);
    private static final ElementType<float[]> WIDENED_BFLOAT16 =
            of("bfloat16", ElementType.FLOAT, 1, Arithmetic.WIDENED_BFLOAT16);

    private NumberTypes() {}

    /** Of floats that stand in for this type of 16 bits. Ranks that began with different types still differ. */
    public static ElementType<float[]> widened(ElementType<?> half) {
        return half.code() == ElementType.FLOAT16.code() ? WIDENED_FLOAT16 : WIDENED_BFLOAT16;
    }

    private static <A> ElementType<A> of(String name, ElementType<A> part, int parts, Arithmetic arithmetic) {
        return new Derived<>(name, Typemap.of(part).times(parts), part.arrayClass(), part, arithmetic, null);
    }
}
