package io.jmpi.datatype;

import java.util.IdentityHashMap;
import java.util.Map;

/**
 * A hash of a sequence of primitive types. Layout does not enter it, nor how the sequence is cut into elements. It is a
 * polynomial modulo a prime, and {@code scale} is the base to the power of the sequence's length.
 */
public record TypeSignature(long hash, long scale) {
    /** The least {@link #period} of a sequence that mixes primitives. The runtime has uses for the numbers below. */
    public static final int FIRST_MIXED = ElementType.CODES + 16;

    private static final long PRIME = Integer.MAX_VALUE;
    private static final long BASE = 742_938_285;
    private static final TypeSignature EMPTY = new TypeSignature(0, 1);

    /** Stands for a primitive that is cut short, which equals no other. */
    private static final TypeSignature FRAGMENT = new TypeSignature(FIRST_MIXED, BASE);

    /** Of the first bytes of a buffer of the type, which may end within an element. */
    public static TypeSignature of(ElementType<?> type, long bytes) {
        if (!type.isMixed()) {
            TypeSignature whole = new TypeSignature(type.code() + 1L, BASE).times(bytes >> type.shift());
            return bytes >> type.shift() << type.shift() == bytes ? whole : whole.then(FRAGMENT);
        }
        Shape element = type.typemap().shape();
        return ofRepeats(element, bytes, new IdentityHashMap<>());
    }

    /**
     * A number that is the same for any count of repeats of the sequence: the primitive's code if it has only one, and
     * else at least {@link #FIRST_MIXED}. Repeating multiplies {@code hash} and {@code scale - 1} alike.
     */
    public int period() {
        long inverse = new TypeSignature(0, (scale + PRIME - 1) % PRIME).times(PRIME - 2).scale;
        int quotient = (int) (hash * (BASE - 1) % PRIME * inverse % PRIME);
        return quotient >= 1 && quotient <= ElementType.ALL.size() ? quotient - 1 : Math.max(quotient, FIRST_MIXED);
    }

    private static TypeSignature ofRepeats(Shape body, long bytes, Map<Shape[], TypeSignature> known) {
        return ofStart(body, body.size(), known)
                .times(bytes / body.size())
                .then(ofStart(body, bytes % body.size(), known));
    }

    /** Subtrees are shared, so {@code known} keeps those that are done. */
    private static TypeSignature ofStart(Shape shape, long bytes, Map<Shape[], TypeSignature> known) {
        if (bytes == 0) {
            return EMPTY;
        }
        return switch (shape) {
            case Shape.Run run -> of(run.type().basic(), bytes);
            case Shape.Loop loop -> ofRepeats(loop.body(), bytes, known);
            case Shape.Series series -> {
                boolean whole = bytes == series.size();
                TypeSignature all = whole ? known.get(series.parts()) : null;
                if (all == null) {
                    all = EMPTY;
                    for (int i = 0; i < series.parts().length && series.starts()[i] < bytes; i++) {
                        Shape part = series.parts()[i];
                        all = all.then(ofStart(part, Math.min(part.size(), bytes - series.starts()[i]), known));
                    }
                }
                if (whole) {
                    known.put(series.parts(), all);
                }
                yield all;
            }
        };
    }

    private TypeSignature then(TypeSignature next) {
        return new TypeSignature((hash * next.scale + next.hash) % PRIME, scale * next.scale % PRIME);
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
