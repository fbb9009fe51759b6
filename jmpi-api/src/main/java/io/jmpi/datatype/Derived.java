package io.jmpi.datatype;

import org.jspecify.annotations.Nullable;

/** A datatype that a program has built. */
final class Derived<A> extends ElementType<A> {
    private final Typemap typemap;
    private final @Nullable ElementType<A> unit;
    private final String name;

    /** Without a unit, it is its own. */
    Derived(String name, Typemap typemap, Class<A> arrayClass, @Nullable ElementType<A> unit) {
        super(typemap.basic().code(), typemap.basic().shift(), typemap.shape().size(), arrayClass);
        this.name = name;
        this.typemap = typemap;
        this.unit = unit;
    }

    @Override
    public boolean isDerived() {
        return true;
    }

    @Override
    public boolean isMixed() {
        return typemap.mixed();
    }

    @Override
    public ElementType<A> unit() {
        return unit == null ? this : unit;
    }

    @Override
    public Typemap typemap() {
        return typemap;
    }

    @Override
    public long extent() {
        return typemap.extent();
    }

    @Override
    public String toString() {
        return name;
    }
}
