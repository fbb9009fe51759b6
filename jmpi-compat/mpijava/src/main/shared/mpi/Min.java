package mpi;

/** The class of {@link MPI#MIN}, the least value. */
public class Min extends Op {
    Min() {
        super(io.jmpi.Op.MIN, 2);
    }
}
