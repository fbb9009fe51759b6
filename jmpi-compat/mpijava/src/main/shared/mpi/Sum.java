package mpi;

/** The class of {@link MPI#SUM}, the sum. */
public class Sum extends Op {
    Sum() {
        super(io.jmpi.Op.SUM, 3);
    }
}
