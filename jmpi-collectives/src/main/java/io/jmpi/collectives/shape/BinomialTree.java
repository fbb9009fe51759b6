package io.jmpi.collectives.shape;

import io.jmpi.core.schedule.Call;

/**
 * One rank's place in a binomial tree. Positions count on from the root, round the ranks. The subtree at a position
 * covers the next {@link #span} positions, and its children lie at the powers of two below that.
 */
public record BinomialTree(int position, int size, int root) {
    public static BinomialTree of(Call call, int root) {
        return new BinomialTree(Math.floorMod(call.rank() - root, call.size()), call.size(), root);
    }

    public boolean isRoot() {
        return position == 0;
    }

    public int parent() {
        return rankAt(-Integer.lowestOneBit(position));
    }

    /** The ranks in this subtree, this one included. */
    public int span() {
        return isRoot() ? size : Math.min(Integer.lowestOneBit(position), size - position);
    }

    /** The distance to the farthest child, or 0 at a leaf. */
    public int farthestChild() {
        return Integer.highestOneBit(span() - 1);
    }

    /** The subtree of the child that lies this many positions on. */
    public BinomialTree child(int distance) {
        return new BinomialTree(position + distance, size, root);
    }

    /** The rank that lies this many positions on. */
    public int rankAt(int distance) {
        return Math.floorMod(root + position + distance, size);
    }
}
