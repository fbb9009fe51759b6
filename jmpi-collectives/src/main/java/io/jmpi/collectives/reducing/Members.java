package io.jmpi.collectives.reducing;

import io.jmpi.core.schedule.Call;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** The ranks that take part in one phase of an algorithm, in ascending order. They are numbered in that order. */
final class Members {
    /** Null for consecutive ranks, so that the whole communicator needs no array. */
    private final int @Nullable [] ranks;

    private final int first;
    private final int size;

    private Members(int @Nullable [] ranks, int first, int size) {
        this.ranks = ranks;
        this.first = first;
        this.size = size;
    }

    static Members all(Call call) {
        return range(0, call.size());
    }

    static Members range(int first, int size) {
        return new Members(null, first, size);
    }

    static Members of(int[] ascendingRanks) {
        return new Members(ascendingRanks, 0, ascendingRanks.length);
    }

    int size() {
        return size;
    }

    int rank(int member) {
        return ranks == null ? first + member : ranks[member];
    }

    /** The rank must be a member. */
    int member(int rank) {
        return ranks == null ? rank - first : Arrays.binarySearch(ranks, rank);
    }
}
