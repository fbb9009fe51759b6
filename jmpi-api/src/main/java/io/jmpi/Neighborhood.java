package io.jmpi;

import java.util.List;

/**
 * A rank's neighbours in a {@link TopologyComm}, and the collectives among them. They count among the communicator's
 * collectives: every rank calls them, in the same order.
 *
 * <p>Outgoing block i goes to {@code destinations()[i]}, and incoming block i comes from {@code sources()[i]}. The block
 * of a {@link Comm#PROC_NULL} neighbour is there, but is neither read nor written. In a grid, what is sent in one
 * direction arrives from the opposite one, even if both neighbours are the same rank. In a graph, the k-th edge to a
 * rank meets that rank's k-th edge from this one.
 */
public interface Neighborhood {
    /** The ranks that this one receives from, in a new array. */
    int[] sources();

    /** The ranks that this one sends to, in a new array. */
    int[] destinations();

    /** The collectives in the form that starts at once and returns a request. */
    NeighborOperations<Request> nonblocking();

    /** The collectives in the form that is prepared once and started many times. */
    NeighborOperations<PersistentRequest> persistent();

    /** Sends one block to every destination, and receives a block of that length from each source. */
    <A> void allgather(Buf<A> block, Buf<A> incoming);

    /** As {@code allgather}, with blocks of different lengths. */
    <A> void allgatherv(Buf<A> block, Blocks<A> incoming);

    /** Sends each destination a block of its own, and receives one from each source. All have the same length. */
    <A> void alltoall(Buf<A> outgoing, Buf<A> incoming);

    /** As {@code alltoall}, with blocks of different lengths. */
    <A> void alltoallv(Blocks<A> outgoing, Blocks<A> incoming);

    /** As {@code alltoall}, with a buffer of any type for each neighbour. */
    void alltoallw(List<? extends Buf<?>> outgoing, List<? extends Buf<?>> incoming);
}
