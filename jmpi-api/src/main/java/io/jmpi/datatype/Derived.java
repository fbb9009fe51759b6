package io.jmpi.datatype;

import io.jmpi.TypeContents;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A datatype that is built from others. */
final class Derived<A> extends ElementType<A> {
    private final Typemap typemap;
    private final @Nullable ElementType<A> unit;
    private final String name;
    private final Arithmetic arithmetic;
    private final @Nullable Supplier<TypeContents> contents;

    /** Without a unit, it is its own. Without contents, it is predefined. */
    Derived(
            String name,
            Typemap typemap,
            Class<A> arrayClass,
            @Nullable ElementType<A> unit,
            Arithmetic arithmetic,
            @Nullable Supplier<TypeContents> contents) {
        super(typemap.basic().code(), typemap.basic().shift(), typemap.shape().size(), arrayClass);
        this.name = name;
        this.typemap = typemap;
        this.unit = unit;
        this.arithmetic = arithmetic;
        this.contents = contents;
    }

    @Override
    public Arithmetic arithmetic() {
        return arithmetic;
    }

    @Override
    public TypeContents contents() {
        return contents == null ? super.contents() : contents.get();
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
