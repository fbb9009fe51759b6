package io.jmpi;

import io.jmpi.spi.RuntimeComm;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A communicator whose ranks form a grid, in row-major order: the last coordinate changes fastest. A rank's neighbours
 * are, for each dimension in turn, the one below and the one above, with {@link Comm#PROC_NULL} past an edge. Arrays are
 * copied on the way in and out.
 */
public interface CartComm extends TopologyComm {
    /** The peers of a shift. Either is {@link Comm#PROC_NULL} past an edge. */
    record Shift(int source, int dest) {}

    /**
     * Collective: a grid of the first ranks of {@code comm}, which keep their numbers. The ranks left over get null. A
     * grid of no dimensions has one rank.
     *
     * @param dims the length of each dimension, the same on all ranks
     * @param periodic whether each dimension wraps round, the same on all ranks
     */
    static @Nullable CartComm create(Comm comm, int[] dims, boolean[] periodic) {
        return RuntimeComm.of(comm).topologies().grid(dims, periodic);
    }

    /** Local: the rank that {@link #create} would give the caller, or {@link Comm#UNDEFINED}. */
    static int map(Comm comm, int[] dims, boolean[] periodic) {
        return RuntimeComm.of(comm).topologies().rankInGrid(dims, periodic);
    }

    /**
     * Lengths whose product is {@code ranks}, as {@code MPI_Dims_create} gives: {@code balancedDims(12, 0, 0)} is 4, 3.
     * The chosen lengths never increase, and the longest and shortest are as close as they can be.
     *
     * @param dims for each dimension a length to keep, or 0 to have one chosen
     */
    static int[] balancedDims(int ranks, int... dims) {
        return BalancedDims.of(ranks, dims);
    }

    /** The length of each dimension. */
    int[] dims();

    /** Whether each dimension wraps round. */
    boolean[] periodic();

    /** The caller's coordinates. */
    int[] coordinates();

    /** The coordinates of a rank. */
    int[] coordinatesOf(int rank);

    /** The rank at these coordinates, which may lie outside the grid only in periodic dimensions. */
    int rankAt(int... coordinates);

    /** Whom the caller receives from and sends to when all data moves this many places up a dimension. */
    Shift shift(int dimension, int displacement);

    /** Collective: the grid through the caller that has only the kept dimensions, such as its row or its column. */
    CartComm sub(boolean... kept);

    @Override
    CartComm dup();

    @Override
    CartComm dup(Map<String, String> info);
}
