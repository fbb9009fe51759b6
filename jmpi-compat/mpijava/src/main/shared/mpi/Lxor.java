package mpi;

/** The class of {@link MPI#LXOR}, the logical exclusive or. */
public class Lxor extends Op {
    Lxor() {
        super(io.jmpi.Op.LXOR, 9);
    }
}
