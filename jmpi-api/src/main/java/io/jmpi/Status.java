package io.jmpi;

import io.jmpi.datatype.ElementType;

/** Describes a message. The status of a send, a collective or a cancelled operation is empty: wildcards and zeros. */
public interface Status {
    /** The sender's rank, or {@link Comm#PROC_NULL}. */
    int source();

    /** The message's tag. */
    int tag();

    /**
     * The number of elements. After a receive they are of the buffer's type, and it is {@link Comm#UNDEFINED} if the
     * message ends inside a derived element. After a probe they are the sender's primitives, or bytes if it mixes several.
     */
    long count();

    /** The number of elements of this type, or {@link Comm#UNDEFINED} if the message ends inside one. */
    default long count(Datatype<?> type) {
        long count = ((ElementType<?>) type).countIn(bytes());
        return count * type.size() == bytes() ? count : Comm.UNDEFINED;
    }

    /** The number of whole primitives, if the message is read as elements of this type. */
    default long basicCount(Datatype<?> type) {
        return ((ElementType<?>) type).basicCountIn(bytes());
    }

    /** The number of bytes. */
    long bytes();

    /** Whether {@link Request#cancel()} took effect. */
    boolean cancelled();
}
