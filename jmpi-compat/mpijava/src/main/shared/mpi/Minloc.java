package mpi;

/** {@link MPI#MINLOC} as a function, on pairs of a value and its index. */
public class Minloc extends User_function {
    /** The function has no state. */
    public Minloc() {}

    @Override
    public void Call(Object in, int inOffset, Object inout, int inoutOffset, int count, Datatype type) {
        Errors.run(() -> io.jmpi.Op.MINLOC.reduce(
                Region.of(in, inOffset, count, type).pairs(),
                Region.of(inout, inoutOffset, count, type).pairs()));
    }
}
