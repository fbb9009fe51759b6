package mpi;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;

/** Describes a message. The status of a send, a collective or an inactive request is empty: wildcards and zeros. */
public final class Status {
    /** Lends the runtime's counting of elements to a length that the program may have set. */
    private record Length(long bytes, int source, int tag, long count, boolean cancelled) implements io.jmpi.Status {
        Length(long bytes) {
            this(bytes, MPI.ANY_SOURCE, MPI.ANY_TAG, bytes, false);
        }
    }

    private final int source;
    private final int tag;
    private long bytes;
    private boolean cancelled;
    private int index;

    Status(io.jmpi.Status status) {
        source = status.source();
        tag = status.tag();
        bytes = status.bytes();
        cancelled = status.cancelled();
    }

    static Status ofBytes(long bytes) {
        return new Status(new Length(bytes));
    }

    Status at(int position) {
        index = position;
        return this;
    }

    /** The number of elements of this type, or {@link MPI#UNDEFINED} if the message ends inside one. */
    public int getCount(Datatype datatype) throws MPIException {
        try {
            return narrowed(new Length(bytes).count(datatype.type()));
        } catch (RuntimeException e) {
            throw Errors.fail(e);
        }
    }

    /** The number of primitives, if the message is read as elements of this type. */
    public int getElements(Datatype datatype) throws MPIException {
        return narrowed(getElementsX(datatype).getCount());
    }

    /** As {@link #getElements}, beyond the range of an int. */
    public Count getElementsX(Datatype datatype) throws MPIException {
        try {
            long primitives = new Length(bytes).basicCount(datatype.type());
            boolean endsInsideOne = bytes > 0 && new Length(bytes - 1).basicCount(datatype.type()) == primitives;
            return new Count(endsInsideOne ? MPI.UNDEFINED : primitives);
        } catch (RuntimeException e) {
            throw Errors.fail(e);
        }
    }

    /** Sets the length so that {@link #getElements} returns {@code count}. */
    public void setElements(Datatype datatype, int count) throws MPIException {
        setElementsX(datatype, new Count(count));
    }

    /** As {@link #setElements}, beyond the range of an int. */
    public void setElementsX(Datatype datatype, Count count) throws MPIException {
        try {
            bytes = leastBytesFor(datatype.type(), count.getCount());
        } catch (RuntimeException e) {
            throw Errors.fail(e);
        }
    }

    /** Whether {@link Request#cancel()} took effect. */
    public boolean isCancelled() throws MPIException {
        return cancelled;
    }

    /** Sets what {@link #isCancelled()} returns. */
    public void setCancelled(boolean flag) throws MPIException {
        cancelled = flag;
    }

    /** The sender's rank. */
    public int getSource() {
        return source;
    }

    /** The message's tag. */
    public int getTag() {
        return tag;
    }

    /** Always {@link MPI#SUCCESS}: a failed operation throws, and gives no status. */
    public int getError() {
        return MPI.SUCCESS;
    }

    /** After a wait or test on an array, the request's index in it, or {@link MPI#UNDEFINED} if none was active. */
    public int getIndex() {
        return index;
    }

    private static int narrowed(long count) {
        return count > Integer.MAX_VALUE ? MPI.UNDEFINED : (int) count;
    }

    /** A search, because a struct's primitives differ in size. */
    private static long leastBytesFor(io.jmpi.Datatype<?> type, long primitives) {
        if (primitives < 0 || primitives > Long.MAX_VALUE / Long.BYTES) {
            throw new MpiException(ErrorClass.COUNT, "no message can hold " + primitives + " elements");
        }
        long low = 0;
        long high = primitives * Long.BYTES;
        while (low < high) {
            long middle = (low + high) >>> 1;
            if (new Length(middle).basicCount(type) < primitives) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }
}
