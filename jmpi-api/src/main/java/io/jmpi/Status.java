package io.jmpi;

/** Describes a message. The status of a send, a collective or a cancelled operation is empty: wildcards and zeros. */
public interface Status {
    /** The sender's rank, or {@link Comm#PROC_NULL}. */
    int source();

    /** The message's tag. */
    int tag();

    /** The number of elements: of the receive buffer's type after a receive, and of the sender's after a probe. */
    long count();

    /** The number of bytes. */
    long bytes();

    /** Whether {@link Request#cancel()} took effect. */
    boolean cancelled();
}
