package io.jmpi.collectives;

import io.jmpi.core.schedule.Call;

/**
 * One rank's place in a binomial tree. Positions count on from the root, round the ranks. The subtree at a position
 * covers the next {@link #span} positions, and its children lie at the powers of two below that.
 */
record BinomialTree(int position, int size, int root) {
    static BinomialTree of(Call call, int root) {
        return new BinomialTree(Math.floorMod(call.rank() - root, call.size()), call.size(), root);
    }

    boolean isRoot() {
        return position == 0;
    }

    int parent() {
        return rankAt(-Integer.lowestOneBit(position));
    }

    /** The ranks in this subtree, this one included. */
    int span() {
        return isRoot() ? size : Math.min(Integer.lowestOneBit(position), size - position);
    }

    /** The distance to the farthest child, or 0 at a leaf. */
    int farthestChild() {
        return Integer.highestOneBit(span() - 1);
    }

    /** The rank that lies this many positions on. */
    int rankAt(int distance) {
        return Math.floorMod(root + position + distance, size);
    }
}
