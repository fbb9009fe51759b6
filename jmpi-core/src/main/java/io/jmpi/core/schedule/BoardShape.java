package io.jmpi.core.schedule;

import java.util.Arrays;

/**
 * What a planner knows of the board that a communicator has on this host. It is the same for all ranks there. The arrays follow
 * {@link Hosts#ranksOn}, and are never changed.
 */
public final class BoardShape {
    /** No board has shorter posts. */
    public static final int LEAST_POST_BYTES = 2 << 10;

    private final int postBytes;
    private final int[] caches;
    private final int[] nodes;

    /** Ranks with equal labels share their last cache, or their NUMA node. */
    public BoardShape(int postBytes, int[] caches, int[] nodes) {
        this.postBytes = postBytes;
        this.caches = caches;
        this.nodes = nodes;
    }

    /** The most that a rank can post in a round. */
    public int postBytes() {
        return postBytes;
    }

    public int[] caches() {
        return caches;
    }

    public int[] nodes() {
        return nodes;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof BoardShape shape
                && postBytes == shape.postBytes
                && Arrays.equals(caches, shape.caches)
                && Arrays.equals(nodes, shape.nodes);
    }

    @Override
    public int hashCode() {
        return 31 * Arrays.hashCode(caches) + postBytes;
    }
}
