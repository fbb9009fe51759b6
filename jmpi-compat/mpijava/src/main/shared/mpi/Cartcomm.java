package mpi;

import io.jmpi.CartComm;

/** A communicator whose ranks form a grid, in row-major order. */
public class Cartcomm extends Intracomm {
    private final CartComm grid;

    Cartcomm(CartComm grid) {
        super(grid);
        this.grid = grid;
    }

    /** The grid's shape and the caller's coordinates. */
    public CartParms Get() throws MPIException {
        return Errors.get(() -> new CartParms(grid));
    }

    /** The rank at these coordinates. */
    public int Rank(int[] coords) throws MPIException {
        return Errors.get(() -> grid.rankAt(coords));
    }

    /** The coordinates of a rank. */
    public int[] Coords(int rank) throws MPIException {
        return Errors.get(() -> grid.coordinatesOf(rank));
    }

    /** The caller's peers when all data moves this many places up a dimension. */
    public ShiftParms Shift(int direction, int displacement) throws MPIException {
        return Errors.get(() -> new ShiftParms(grid.shift(direction, displacement)));
    }

    /** Collective: the grid through the caller that has only the kept dimensions. */
    public Cartcomm Sub(boolean[] kept) throws MPIException {
        return Errors.get(() -> new Cartcomm(grid.sub(kept)));
    }

    /** The caller's rank in such a grid, or {@link MPI#UNDEFINED}. */
    public int Map(int[] dims, boolean[] periods) throws MPIException {
        return Errors.get(() -> Codes.oldRank(CartComm.map(live(), dims, periods)));
    }

    @Override
    public int Topo_test() throws MPIException {
        return MPI.CART;
    }

    /** Replaces the zeros in {@code dims} with lengths that are as equal as can be, for a grid of this many ranks. */
    public static void Dims_create(int ranks, int[] dims) throws MPIException {
        System.arraycopy(Errors.get(() -> CartComm.balancedDims(ranks, dims)), 0, dims, 0, dims.length);
    }
}
