package mpi;

/** The class of {@link MPI#BAND}, the bitwise and. */
public class Band extends Op {
    Band() {
        super(io.jmpi.Op.BAND, 6);
    }
}
