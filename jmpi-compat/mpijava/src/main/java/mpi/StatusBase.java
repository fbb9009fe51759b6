package mpi;

/** The fields of a {@link Status}. MPJ Express's module has a class of the same name, which inherits them. */
public abstract class StatusBase {
    /** The sender's rank. */
    public int source;
    /** The message's tag. */
    public int tag;
    /** The request's place in the array that was waited for or tested. */
    public int index;
    /** The number of array elements. After a probe for objects, use {@code Get_count} instead. */
    public int count;
    /** The same as {@link #count}. */
    public int numEls;
    /** The length of the message in bytes. */
    public int countInBytes;

    StatusBase() {}
}
