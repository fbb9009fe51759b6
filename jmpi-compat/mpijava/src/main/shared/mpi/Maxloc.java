package mpi;

/** {@link MPI#MAXLOC} as a function, on pairs of a value and its index. */
public class Maxloc extends User_function {
    /** The function has no state. */
    public Maxloc() {}

    @Override
    public void Call(Object in, int inOffset, Object inout, int inoutOffset, int count, Datatype type) {
        Errors.run(() -> io.jmpi.Op.MAXLOC.reduce(
                Region.of(in, inOffset, count, type).pairs(),
                Region.of(inout, inoutOffset, count, type).pairs()));
    }
}
