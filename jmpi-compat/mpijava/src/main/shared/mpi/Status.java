package mpi;

import org.jspecify.annotations.Nullable;

/** Describes a message that was received or probed. */
public class Status extends StatusBase implements Freeable {
    private long bytes;
    private int objects;
    private boolean cancelled;
    /** The count of a receive whose type holds nothing, which no message can tell. */
    private int emptyItems;
    /** Where a probed message waits, until its objects have been counted. */
    private @Nullable Inbox uncounted;

    /** An empty status. */
    public Status() {
        source = Codes.ANY;
        tag = Codes.ANY;
        index = Codes.UNDEFINED;
    }

    Status(io.jmpi.Status status, @Nullable Inbox probed) {
        source = Codes.oldRank(status.source());
        tag = status.tag() < 0 ? Codes.ANY : status.tag();
        index = Codes.UNDEFINED;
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

    Status withEmptyItems(int items) {
        emptyItems = items;
        return this;
    }

    /**
     * The number of items, or {@link MPI#UNDEFINED} if the message ends inside one. For a type that holds nothing it is
     * the receive's count, and the number of elements is undefined.
     */
    public int Get_count(Datatype type) throws MPIException {
        int elements = Get_elements(type);
        int size = type.map.size;
        if (size == 0) {
            return emptyItems;
        }
        return elements >= 0 && elements % size == 0 ? elements / size : Codes.UNDEFINED;
    }

    /** The number of array elements. Probed objects must be counted before their message is received. */
    public int Get_elements(Datatype type) throws MPIException {
        Element element = Datatype.mapOf(type).element;
        if (emptyItems > 0 && type.map.size == 0) {
            return Codes.UNDEFINED;
        }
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
