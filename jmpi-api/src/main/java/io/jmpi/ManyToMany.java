package io.jmpi;

import org.jspecify.annotations.Nullable;

/**
 * Collectives from some ranks of a communicator, the senders, to some, the receivers. They count among the
 * communicator's collectives: every rank calls them, in the same order, even one that is neither.
 *
 * <p>All blocks have the same length. A rank that is no sender may pass null for what it would send, and one that is no
 * receiver for what it would receive. A rank that is both copies its own block.
 */
public interface ManyToMany {
    /** The senders in the order of their blocks, in a new array. */
    int[] senders();

    /** The receivers in the order of their blocks, in a new array. */
    int[] receivers();

    /** The collectives in the form that starts at once and returns a request. */
    ManyToManyOperations<Request> nonblocking();

    /** The collectives in the form that is prepared once and started many times. */
    ManyToManyOperations<PersistentRequest> persistent();

    /**
     * Each sender sends each receiver a block of its own: outgoing block i goes to {@code receivers()[i]}, and incoming
     * block i comes from {@code senders()[i]}. It throws if the schedule file is a broadcast's.
     */
    <A> void scatter(@Nullable Buf<A> outgoing, @Nullable Buf<A> incoming);

    /** Each sender sends one block to all receivers. Incoming block i is that of {@code senders()[i]}. */
    <A> void bcast(@Nullable Buf<A> block, @Nullable Buf<A> incoming);
}
