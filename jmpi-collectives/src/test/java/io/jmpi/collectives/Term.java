package io.jmpi.collectives;

/**
 * A symbolic element: one element of a rank's input, or a combination of that element over several ranks. Fingerprints
 * of 64 bits stand for the expression, so that its size does not grow with the number of ranks.
 *
 * @param element the index in the input
 * @param first the rank of the leftmost operand
 * @param ascending whether the operands are those of consecutive ranks, in order
 * @param owners a fingerprint of the operands' ranks, whatever their order
 * @param shape a fingerprint of the whole expression, with its order and brackets
 */
record Term(long element, int first, int operands, boolean ascending, long owners, long shape) {
    static Term of(int rank, long element) {
        long fingerprint = mix(rank + 1);
        return new Term(element, rank, 1, true, fingerprint, fingerprint);
    }

    Term combine(Term right) {
        if (element != right.element) {
            throw new AssertionError("combines different elements: " + this + " and " + right);
        }
        return new Term(
                element,
                first,
                operands + right.operands,
                ascending && right.ascending && right.first == first + operands,
                owners + right.owners,
                mix(mix(shape) + 3 * right.shape));
    }

    /** Whether the two have the same operands, and the same order too unless that is free. */
    boolean means(Term other, boolean commutative) {
        return element == other.element
                && operands == other.operands
                && owners == other.owners
                && (commutative || ascending == other.ascending);
    }

    private static long mix(long seed) {
        long bits = seed * 0x9e3779b97f4a7c15L;
        bits = (bits ^ (bits >>> 30)) * 0xbf58476d1ce4e5b9L;
        bits = (bits ^ (bits >>> 27)) * 0x94d049bb133111ebL;
        return bits ^ (bits >>> 31);
    }

    @Override
    public String toString() {
        return "element " + element + " of "
                + (operands == 1
                        ? "rank " + first
                        : operands + " ranks from " + first + (ascending ? "" : ", unordered"));
    }
}
