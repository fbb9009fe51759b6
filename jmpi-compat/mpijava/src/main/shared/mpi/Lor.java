package mpi;

/** The class of {@link MPI#LOR}, the logical or. */
public class Lor extends Op {
    Lor() {
        super(io.jmpi.Op.LOR, 7);
    }
}
