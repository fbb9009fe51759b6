package io.jmpi.spi;

/** A hash of a sequence of primitive types. Layout does not enter it, nor how the sequence is cut into elements. */
public record TypeSignature(long hash, long scale) {
    private static final TypeSignature EMPTY = new TypeSignature(0, 1);
    private static final long MULTIPLIER = 0x9E37_79B9_7F4A_7C15L;

    /** Of the whole elements in so many bytes of a message. */
    public static TypeSignature of(ElementType<?> type, long bytes) {
        return type.isMixed()
                ? of(type.typemap().shape()).times(type.countIn(bytes))
                : new TypeSignature(type.code() + 1L, MULTIPLIER).times(bytes >> type.shift());
    }

    private static TypeSignature of(Shape shape) {
        return switch (shape) {
            case Shape.Run run -> of(run.type().basic(), run.size());
            case Shape.Loop loop -> of(loop.body()).times(loop.count());
            case Shape.Series series -> {
                TypeSignature all = EMPTY;
                for (Shape part : series.parts()) {
                    all = all.then(of(part));
                }
                yield all;
            }
        };
    }

    private TypeSignature then(TypeSignature next) {
        return new TypeSignature(hash * next.scale + next.hash, scale * next.scale);
    }

    private TypeSignature times(long count) {
        TypeSignature all = EMPTY;
        TypeSignature doubled = this;
        for (long left = count; left > 0; left >>= 1) {
            all = (left & 1) == 0 ? all : all.then(doubled);
            doubled = doubled.then(doubled);
        }
        return all;
    }
}
