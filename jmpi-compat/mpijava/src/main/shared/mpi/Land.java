package mpi;

/** The class of {@link MPI#LAND}, the logical and. */
public class Land extends Op {
    Land() {
        super(io.jmpi.Op.LAND, 5);
    }
}
