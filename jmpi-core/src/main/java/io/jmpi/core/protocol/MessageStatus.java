package io.jmpi.core.protocol;

import io.jmpi.Comm;
import io.jmpi.Status;

/** A status that outlives its request. */
public record MessageStatus(int source, int tag, long count, long bytes, boolean cancelled) implements Status {
    public static final MessageStatus EMPTY = new MessageStatus(Comm.ANY_SOURCE, Comm.ANY_TAG, 0, 0, false);
    public static final Status CANCELLED = new MessageStatus(Comm.ANY_SOURCE, Comm.ANY_TAG, 0, 0, true);
    public static final Status NOBODY = new MessageStatus(Comm.PROC_NULL, Comm.ANY_TAG, 0, 0, false);

    public static Status copyOf(Status status) {
        return new MessageStatus(status.source(), status.tag(), status.count(), status.bytes(), status.cancelled());
    }

    public static boolean same(Status a, Status b) {
        return a.source() == b.source()
                && a.tag() == b.tag()
                && a.bytes() == b.bytes()
                && a.cancelled() == b.cancelled();
    }

    boolean is(int otherSource, int otherTag, long otherCount, long otherBytes) {
        return source == otherSource && tag == otherTag && count == otherCount && bytes == otherBytes;
    }

    static String describe(Status status) {
        return status.cancelled()
                ? "Status[cancelled]"
                : "Status[source=" + status.source() + ", tag=" + status.tag() + ", count=" + status.count() + "]";
    }

    @Override
    public String toString() {
        return describe(this);
    }
}
