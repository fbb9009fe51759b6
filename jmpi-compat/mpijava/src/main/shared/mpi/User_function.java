package mpi;

/** The code of a program's own {@link Op}. It must be associative. */
public abstract class User_function {
    /** For subclasses. */
    public User_function() {}

    /** Sets each of {@code count} items of {@code inout} to {@code in op inout}. {@code in} comes from lower ranks. */
    public abstract void Call(Object in, int inOffset, Object inout, int inoutOffset, int count, Datatype type)
            throws MPIException;
}
