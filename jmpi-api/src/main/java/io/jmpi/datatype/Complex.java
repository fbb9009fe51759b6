package io.jmpi.datatype;

/** The types of complex numbers. They are apart from {@link ElementType}, which every rank loads. */
public final class Complex {
    public static final ElementType<float[]> FLOAT = of(ElementType.FLOAT);
    public static final ElementType<double[]> DOUBLE = of(ElementType.DOUBLE);

    private Complex() {}

    private static <A> ElementType<A> of(ElementType<A> part) {
        return new Derived<>(
                "complex " + part, Typemap.of(part).times(2), part.arrayClass(), part, Arithmetic.COMPLEX, null);
    }
}
