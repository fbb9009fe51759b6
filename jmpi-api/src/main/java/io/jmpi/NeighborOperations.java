package io.jmpi;

import java.util.List;

/**
 * The collectives of a {@link Neighborhood} in the forms that return a request.
 *
 * @param <R> {@link Request} or {@link PersistentRequest}
 */
public interface NeighborOperations<R extends Request> {
    /** See {@link Neighborhood#allgather}. */
    <A> R allgather(Buf<A> block, Buf<A> incoming);

    /** See {@link Neighborhood#allgatherv}. */
    <A> R allgatherv(Buf<A> block, Blocks<A> incoming);

    /** See {@link Neighborhood#alltoall}. */
    <A> R alltoall(Buf<A> outgoing, Buf<A> incoming);

    /** See {@link Neighborhood#alltoallv}. */
    <A> R alltoallv(Blocks<A> outgoing, Blocks<A> incoming);

    /** See {@link Neighborhood#alltoallw}. */
    R alltoallw(List<? extends Buf<?>> outgoing, List<? extends Buf<?>> incoming);
}
