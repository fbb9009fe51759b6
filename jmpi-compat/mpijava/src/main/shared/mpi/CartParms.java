package mpi;

import io.jmpi.CartComm;

/** The shape of a grid, and the caller's place in it. */
public class CartParms {
    /** The length of each dimension. */
    public int[] dims;
    /** Whether each dimension wraps round. */
    public boolean[] periods;
    /** The caller's coordinates. */
    public int[] coords;

    CartParms(CartComm grid) {
        dims = grid.dims();
        periods = grid.periodic();
        coords = grid.coordinates();
    }
}
