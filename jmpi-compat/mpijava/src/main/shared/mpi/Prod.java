package mpi;

/** The class of {@link MPI#PROD}, the product. */
public class Prod extends Op {
    Prod() {
        super(io.jmpi.Op.PROD, 4);
    }
}
