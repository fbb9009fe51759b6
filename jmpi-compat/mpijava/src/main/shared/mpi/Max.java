package mpi;

/** The class of {@link MPI#MAX}, the greatest value. */
public class Max extends Op {
    Max() {
        super(io.jmpi.Op.MAX, 1);
    }
}
