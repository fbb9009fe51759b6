package io.jmpi.core.comm;

import io.jmpi.Comm;

/** The arithmetic of a Cartesian topology, on checked arguments. Nobody changes its arrays. */
final class Grid {
    final int[] dims;
    final boolean[] periodic;

    /** How far apart the ranks of neighbours are, in each dimension. */
    private final int[] strides;

    Grid(int[] dims, boolean[] periodic) {
        this.dims = dims;
        this.periodic = periodic;
        strides = new int[dims.length];
        int stride = 1;
        for (int dimension = dims.length - 1; dimension >= 0; dimension--) {
            strides[dimension] = stride;
            stride *= dims[dimension];
        }
    }

    int size() {
        return dims.length == 0 ? 1 : dims[0] * strides[0];
    }

    int coordinate(int rank, int dimension) {
        return rank / strides[dimension] % dims[dimension];
    }

    /** The rank this many places up a dimension, or PROC_NULL past an edge. */
    int moved(int rank, int dimension, long places) {
        int from = coordinate(rank, dimension);
        long to = periodic[dimension] ? Math.floorMod(from + places, dims[dimension]) : from + places;
        return to < 0 || to >= dims[dimension] ? Comm.PROC_NULL : rank + ((int) to - from) * strides[dimension];
    }

    int[] neighbors(int rank) {
        int[] neighbors = new int[2 * dims.length];
        for (int dimension = 0; dimension < dims.length; dimension++) {
            neighbors[2 * dimension] = moved(rank, dimension, -1);
            neighbors[2 * dimension + 1] = moved(rank, dimension, 1);
        }
        return neighbors;
    }

    /** The first rank of the subgrid that holds this one. */
    int origin(int rank, boolean[] kept) {
        int origin = rank;
        for (int dimension = 0; dimension < dims.length; dimension++) {
            origin -= kept[dimension] ? coordinate(rank, dimension) * strides[dimension] : 0;
        }
        return origin;
    }

    Grid sub(boolean[] kept) {
        int count = 0;
        for (boolean each : kept) {
            count += each ? 1 : 0;
        }
        int[] subDims = new int[count];
        boolean[] subPeriodic = new boolean[count];
        for (int dimension = dims.length - 1; dimension >= 0; dimension--) {
            if (kept[dimension]) {
                subDims[--count] = dims[dimension];
                subPeriodic[count] = periodic[dimension];
            }
        }
        return new Grid(subDims, subPeriodic);
    }
}
