package io.jmpi.core.schedule;

import java.util.Locale;

/** The collective operations, with what {@link Call#count} and the areas of a schedule mean in each. */
public enum Collective {
    /** No data. */
    BARRIER,
    /** OUTPUT holds count elements, filled in at the root. */
    BCAST,
    /** INPUT holds count elements; so does OUTPUT, at the root only. In place, the root's two are the same memory. */
    REDUCE,
    /** INPUT and OUTPUT hold count elements. In place, they are the same memory. */
    ALLREDUCE,
    /** INPUT is a block of count elements; OUTPUT has all, at the root only. In place, INPUT is the root's block there. */
    GATHER,
    /** INPUT has all blocks of count elements, at the root only; OUTPUT is one. In place, it is the root's block there. */
    SCATTER,
    /** INPUT is a block of count elements; OUTPUT has all. In place, INPUT is this rank's block there. */
    ALLGATHER,
    /** INPUT and OUTPUT have a block of count elements for each rank. In place, they are the same memory. */
    ALLTOALL,
    /** As GATHER, with this rank's own count. Only the root has output blocks. */
    GATHERV,
    /** As SCATTER, with this rank's own count. Only the root has input blocks. */
    SCATTERV,
    /** As ALLGATHER, with this rank's own count, and output blocks whose counts are the same on all ranks. */
    ALLGATHERV,
    /** As ALLTOALL, with input and output blocks, and a count of 0. In place, the two are equal. */
    ALLTOALLV,
    /**
     * INPUT has packed blocks, the same on all ranks, and OUTPUT is this rank's reduced block. Even blocks have count
     * elements; else there are input blocks and count is 0. In place, OUTPUT is this rank's block of INPUT.
     */
    REDUCE_SCATTER,
    /** INPUT and OUTPUT hold count elements. In place, they are the same memory. */
    SCAN,
    /** As SCAN, but without the rank's own data. Rank 0's OUTPUT is left as it is. */
    EXSCAN;

    private final String label = name().toLowerCase(Locale.ROOT).replace('_', '-');

    /** The name in settings and messages. */
    public String label() {
        return label;
    }
}
