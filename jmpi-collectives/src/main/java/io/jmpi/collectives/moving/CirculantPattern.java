package io.jmpi.collectives.moving;

/**
 * The communication pattern of Träff's round-optimal broadcast (arXiv 2407.18004). A phase has q = lg p rounds, and in
 * round k every position receives from the one {@code skip(k)} behind it. The root brings in q new pieces per phase.
 * Every other position gets one of those in the same phase, its base piece, and the rest in the next.
 */
final class CirculantPattern {
    private final int size;
    private final int rounds;

    /** Each is half of the next, rounded up, with p at index q. One more, out of reach, ends the search. */
    private final long[] skips;

    CirculantPattern(int size) {
        this.size = size;
        rounds = Integer.SIZE - Integer.numberOfLeadingZeros(size - 1);
        skips = new long[rounds + 2];
        skips[rounds + 1] = 4L * size;
        skips[rounds] = size;
        for (int round = rounds - 1; round >= 0; round--) {
            skips[round] = Math.ceilDiv(skips[round + 1], 2);
        }
    }

    /** The rounds in a phase. */
    int rounds() {
        return rounds;
    }

    int skip(int round) {
        return (int) skips[round];
    }

    /** What a position receives in each round, counted from the phase's first new piece; older ones are negative. */
    int[] received(int position) {
        int base = basePiece(position);
        Search search = new Search(position, base);
        search.extend(0, rounds);
        int[] pieces = search.lastSkips;
        for (int round = 0; round < rounds; round++) {
            pieces[round] = pieces[round] == rounds ? base : pieces[round] - rounds;
        }
        return pieces;
    }

    /** The index of the least skip on the greedy path from the root, or q for the root itself. */
    private int basePiece(int position) {
        long rest = position;
        for (int round = rounds - 1; round >= 0; round--) {
            if (skips[round] == rest) {
                return round;
            }
            if (skips[round] < rest) {
                rest -= skips[round];
            }
        }
        return rounds;
    }

    /**
     * For each round in turn, finds the path of skips from the root that ends nearest behind that round's sender. Its
     * last skip names a piece that the sender has by then, and is not used again.
     */
    private final class Search {
        private final int[] lastSkips = new int[rounds];
        private final boolean[] taken = new boolean[rounds + 1];

        /** One lap further on, so that paths need not wrap round. */
        private final long target;

        private long lastEnd = Long.MAX_VALUE;
        private int round;

        Search(int position, int base) {
            target = (long) size + position;
            taken[base] = true;
        }

        void extend(long from, int longestSkip) {
            for (int index = longestSkip; index >= 0 && serves(from); index--) {
                long end = from + skips[index];
                if (taken[index] || end > target - skips[round]) {
                    continue;
                }
                extend(end, index);
                if (serves(from) && end < lastEnd) {
                    lastEnd = end;
                    taken[index] = true;
                    lastSkips[round++] = index;
                }
            }
        }

        /** Whether a path that has come this far can be extended for the present round. */
        private boolean serves(long end) {
            return end <= target - skips[round + 1];
        }
    }
}
