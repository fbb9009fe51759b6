package mpi;

import org.jspecify.annotations.Nullable;

/** A communicator whose ranks form a grid. */
public final class CartComm extends Intracomm {
    CartComm(io.jmpi.@Nullable Comm peer, Comm parent) {
        super(peer, parent);
    }

    @Override
    public CartComm clone() {
        try {
            return dup();
        } catch (MPIException e) {
            throw new IllegalStateException(e.getMessage(), e);
        }
    }

    @Override
    public CartComm dup() throws MPIException {
        return inherit(new CartComm(dupPeer(null), this));
    }

    @Override
    public CartComm iDup() throws MPIException {
        return startDup(new CartComm(null, this));
    }

    @Override
    public CartComm dupWithInfo(Info info) throws MPIException {
        return inherit(new CartComm(dupPeer(info), this));
    }

    private io.jmpi.CartComm grid() {
        return (io.jmpi.CartComm) peer();
    }

    /** The grid, and the caller's coordinates. */
    public CartParms getTopo() throws MPIException {
        try {
            io.jmpi.CartComm grid = grid();
            return new CartParms(grid.dims(), grid.periodic(), grid.coordinates());
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** The rank at these coordinates. */
    public int getRank(int[] coords) throws MPIException {
        try {
            return grid().rankAt(Topologies.fitted(coords, grid().dims().length));
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** The coordinates of a rank. */
    public int[] getCoords(int rank) throws MPIException {
        try {
            return grid().coordinatesOf(rank);
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** The caller's peers when all data moves {@code disp} places up a dimension. */
    public ShiftParms shift(int direction, int disp) throws MPIException {
        try {
            io.jmpi.CartComm.Shift shift = grid().shift(direction, disp);
            return new ShiftParms(shift.source(), shift.dest());
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** Collective: the grid through the caller that has only the remaining dimensions. */
    public CartComm sub(boolean[] remainDims) throws MPIException {
        try {
            return new CartComm(grid().sub(Topologies.fitted(remainDims, grid().dims().length)), this);
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** The caller's rank in such a grid, or {@link MPI#UNDEFINED}. */
    public int map(int[] dims, boolean[] periods) throws MPIException {
        try {
            return io.jmpi.CartComm.map(peer(), dims, Topologies.fitted(periods, dims.length));
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** Replaces the zeros in {@code dims} with balanced lengths, so that the product is {@code nnodes}. */
    public static void createDims(int nnodes, int[] dims) throws MPIException {
        Guard.run(() -> System.arraycopy(io.jmpi.CartComm.balancedDims(nnodes, dims), 0, dims, 0, dims.length));
    }
}
