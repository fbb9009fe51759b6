package mpi;

/** The class of {@link MPI#BOR}, the bitwise or. */
public class Bor extends Op {
    Bor() {
        super(io.jmpi.Op.BOR, 8);
    }
}
