package io.jmpi.core.comm;

import io.jmpi.CartComm;
import io.jmpi.ErrorClass;
import io.jmpi.Neighborhood;
import io.jmpi.Phase;
import java.util.Arrays;
import java.util.Map;
import java.util.Objects;

/** The one implementation of {@link CartComm}. */
final class CartCommunicator extends Communicator implements CartComm {
    private final Grid grid;
    private final Neighbors neighbors;

    CartCommunicator(Job job, Membership membership, Grid grid) {
        super(job, membership);
        this.grid = grid;
        int[] around = grid.neighbors(rank());
        neighbors = new Neighbors(this, around, around, true, null);
    }

    @Override
    public Neighborhood neighborhood() {
        return neighbors;
    }

    @Override
    public int[] dims() {
        return grid.dims.clone();
    }

    @Override
    public boolean[] periodic() {
        return grid.periodic.clone();
    }

    @Override
    public int[] coordinates() {
        return coordinatesOf(rank());
    }

    @Override
    public int[] coordinatesOf(int rank) {
        check.rank("coordinatesOf", "rank", rank, size());
        int[] coordinates = new int[grid.dims.length];
        Arrays.setAll(coordinates, dimension -> grid.coordinate(rank, dimension));
        return coordinates;
    }

    @Override
    public int rankAt(int... coordinates) {
        checkOneForEachDimension("rankAt", coordinates.length);
        int rank = 0;
        for (int dimension = 0; dimension < coordinates.length; dimension++) {
            rank = grid.moved(rank, dimension, coordinates[dimension]);
            if (rank == PROC_NULL) {
                throw check.error(
                        ErrorClass.ARG,
                        "rankAt",
                        "coordinate " + coordinates[dimension] + " lies outside dimension " + dimension
                                + ", which has length " + grid.dims[dimension] + " and is not periodic");
            }
        }
        return rank;
    }

    @Override
    public Shift shift(int dimension, int displacement) {
        if (dimension < 0 || dimension >= grid.dims.length) {
            throw check.error(
                    ErrorClass.DIMS, "shift", "there is no dimension " + dimension + " among " + grid.dims.length);
        }
        return new Shift(
                grid.moved(rank(), dimension, -(long) displacement), grid.moved(rank(), dimension, displacement));
    }

    @Override
    public CartComm sub(boolean... kept) {
        try (Phase _ = asOneCall("sub")) {
            checkOneForEachDimension("sub", kept.length);
            Topologies.checkSameEverywhere(this, "sub", Arrays.hashCode(kept), "the kept dimensions");
            Membership part = Objects.requireNonNull(Splitting.split(this, grid.origin(rank(), kept), 0));
            return new CartCommunicator(job(), part, grid.sub(kept));
        }
    }

    private void checkOneForEachDimension(String operation, int values) {
        if (values != grid.dims.length) {
            throw check.error(
                    ErrorClass.DIMS,
                    operation,
                    "there are " + values + " values for " + grid.dims.length + " dimensions");
        }
    }

    @Override
    public CartComm dup() {
        return (CartComm) super.dup();
    }

    @Override
    public CartComm dup(Map<String, String> info) {
        return (CartComm) super.dup(info);
    }

    @Override
    protected Communicator duplicateOn(Membership twin) {
        return new CartCommunicator(job(), twin, grid);
    }
}
