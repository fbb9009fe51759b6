package io.jmpi.collectives.shared;

import io.jmpi.core.schedule.Place;
import java.util.Arrays;

/** A piece divided among the first ranks of a domain, its <em>owners</em>. Each posts its share from the start of its post. */
final class Shares {
    private final int[] ranks;
    private final int first;
    private final long stride;
    private final long length;

    /**
     * @param ranks in ascending order
     * @param leader owns the first share, if it is one of them
     * @param length of each share but the last; at least 1
     */
    Shares(int[] ranks, int leader, long stride, long length) {
        this.ranks = ranks;
        this.stride = stride;
        this.length = length;
        first = Math.max(0, Arrays.binarySearch(ranks, leader));
    }

    /** An empty piece has one too. */
    int owners() {
        return (int) Math.max(1, Math.ceilDiv(stride, length));
    }

    private int placeOf(int rank) {
        return Math.floorMod(Arrays.binarySearch(ranks, rank) - first, ranks.length);
    }

    /** The rank must be of the domain. */
    boolean isOwner(int rank) {
        return placeOf(rank) < owners();
    }

    long startOf(int owner) {
        return placeOf(owner) * length;
    }

    /** The end of the share that holds an element. */
    long endAt(long element) {
        return Math.min(stride, (element / length + 1) * length);
    }

    /** Where the element is posted. */
    Place postAt(long element) {
        return Place.post(ranks[(int) ((first + element / length) % ranks.length)], element % length);
    }
}
