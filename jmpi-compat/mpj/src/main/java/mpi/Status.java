package mpi;

import org.jspecify.annotations.Nullable;

/** Describes a message that was received or probed. */
public class Status implements Freeable {
    /** The sender's rank. */
    public int source = Codes.ANY;
    /** The message's tag. */
    public int tag = Codes.ANY;
    /** The request's place in the array that was waited for or tested. */
    public int index = Codes.UNDEFINED;
    /** The number of array elements. After a probe for objects, use {@link #Get_count} instead. */
    public int count;
    /** The same as {@link #count}. */
    public int numEls;
    /** The length of the message in bytes. */
    public int countInBytes;

    private long bytes;
    private int objects;
    private boolean cancelled;
    /** Where a probed message waits, until its objects have been counted. */
    private @Nullable Inbox uncounted;

    /** An empty status. */
    public Status() {}

    Status(io.jmpi.Status status, @Nullable Inbox probed) {
        source = Codes.oldRank(status.source());
        tag = status.tag() < 0 ? Codes.ANY : status.tag();
        bytes = status.bytes();
        cancelled = status.cancelled();
        countInBytes = (int) Math.min(bytes, Integer.MAX_VALUE);
        count = (int) Math.max(0, status.count());
        numEls = count;
        objects = bytes == 0 ? 0 : Codes.UNDEFINED;
        uncounted = bytes == 0 ? null : probed;
    }

    Status withElements(int elements, boolean areObjects) {
        count = elements;
        numEls = elements;
        if (areObjects) {
            objects = elements;
        }
        return this;
    }

    /** The number of items, or {@link MPI#UNDEFINED} if the message ends inside one. */
    public int Get_count(Datatype type) throws MPIException {
        int elements = Get_elements(type);
        int size = type.map.size;
        if (size == 0) {
            return 0;
        }
        return elements >= 0 && elements % size == 0 ? elements / size : Codes.UNDEFINED;
    }

    /** The number of array elements. Probed objects must be counted before their message is received. */
    public int Get_elements(Datatype type) throws MPIException {
        Element element = Datatype.mapOf(type).element;
        if (element == Element.OBJECT) {
            Inbox inbox = uncounted;
            if (inbox != null) {
                withElements(Errors.get(() -> inbox.countObjects(source, tag, bytes)), true);
                uncounted = null;
            }
            return objects;
        }
        int each = Math.max(1, element.bytes());
        return bytes % each == 0 && bytes / each <= Integer.MAX_VALUE ? (int) (bytes / each) : Codes.UNDEFINED;
    }

    /** Whether {@link Request#Cancel()} took effect. */
    public boolean Test_cancelled() throws MPIException {
        return cancelled;
    }

    /** There is nothing to release. */
    @Override
    public void free() {}
}
