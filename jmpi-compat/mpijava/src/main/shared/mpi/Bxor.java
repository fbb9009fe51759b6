package mpi;

/** The class of {@link MPI#BXOR}, the bitwise exclusive or. */
public class Bxor extends Op {
    Bxor() {
        super(io.jmpi.Op.BXOR, 10);
    }
}
