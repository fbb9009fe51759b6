package io.jmpi.core.schedule;

import java.util.Arrays;

/** The blocks of a buffer, one for each rank, in elements. They may have gaps and lie in any order. Immutable. */
public final class Extents {
    private final long[] offsets;
    private final long[] counts;

    /** Takes over both arrays. */
    public Extents(long[] offsets, long[] counts) {
        this.offsets = offsets;
        this.counts = counts;
    }

    /** Blocks that follow each other from offset 0. Takes over the array. */
    public static Extents packed(long[] counts) {
        long[] offsets = new long[counts.length];
        for (int i = 1; i < counts.length; i++) {
            offsets[i] = offsets[i - 1] + counts[i - 1];
        }
        return new Extents(offsets, counts);
    }

    public long offset(int rank) {
        return offsets[rank];
    }

    public long count(int rank) {
        return counts[rank];
    }

    public long total() {
        long total = 0;
        for (long count : counts) {
            total += count;
        }
        return total;
    }

    @Override
    public boolean equals(Object other) {
        return other instanceof Extents that
                && Arrays.equals(offsets, that.offsets)
                && Arrays.equals(counts, that.counts);
    }

    @Override
    public int hashCode() {
        return 31 * Arrays.hashCode(offsets) + Arrays.hashCode(counts);
    }

    @Override
    public String toString() {
        return Arrays.toString(counts) + " at " + Arrays.toString(offsets);
    }
}
