package io.jmpi;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The operations of a {@link Comm} in the form that returns a request. A buffer belongs to its operation from the
 * start until a wait or test reports completion.
 *
 * @param <R> the kind of request
 */
public interface Operations<R extends Request> {
    /** See {@link Comm#send(Buf, int, int)}. */
    R send(Buf<?> data, int dest, int tag);

    /** See {@link Comm#ssend(Buf, int, int)}. */
    R ssend(Buf<?> data, int dest, int tag);

    /** See {@link Comm#bsend}. Each start makes the copy, and the request is then complete. */
    R bsend(Buf<?> data, int dest, int tag);

    /** See {@link Comm#rsend}. */
    R rsend(Buf<?> data, int dest, int tag);

    /** See {@link Comm#recv(Buf, int, int)}. */
    R recv(Buf<?> data, int source, int tag);

    /** See {@link Comm#sendrecv(Buf, int, int, Buf, int, int)}. */
    R sendrecv(Buf<?> outgoing, int dest, int sendTag, Buf<?> incoming, int source, int recvTag);

    /** See {@link Comm#sendrecv(Buf, int, int, int, int)}. */
    R sendrecv(Buf<?> data, int dest, int sendTag, int source, int recvTag);

    /** See {@link Comm#barrier()}. */
    R barrier();

    /** See {@link Comm#bcast(Buf, int)}. */
    R bcast(Buf<?> data, int root);

    /** See {@link Comm#reduce(Buf, Buf, Op, int)}. */
    <A> R reduce(Buf<A> data, @Nullable Buf<A> result, Op<? super A> op, int root);

    /** See {@link Comm#reduce(Buf, Op, int)}. */
    <A> R reduce(Buf<A> data, Op<? super A> op, int root);

    /** See {@link Comm#allreduce(Buf, Buf, Op)}. */
    <A> R allreduce(Buf<A> data, Buf<A> result, Op<? super A> op);

    /** See {@link Comm#allreduce(Buf, Op)}. */
    <A> R allreduce(Buf<A> data, Op<? super A> op);

    /** See {@link Comm#gather(Buf, Buf, int)}. */
    <A> R gather(Buf<A> block, @Nullable Buf<A> all, int root);

    /** See {@link Comm#gather(Buf, int)}. */
    R gather(Buf<?> data, int root);

    /** See {@link Comm#scatter(Buf, Buf, int)}. */
    <A> R scatter(@Nullable Buf<A> all, Buf<A> block, int root);

    /** See {@link Comm#scatter(Buf, int)}. */
    R scatter(Buf<?> data, int root);

    /** See {@link Comm#allgather(Buf, Buf)}. */
    <A> R allgather(Buf<A> block, Buf<A> all);

    /** See {@link Comm#allgather(Buf)}. */
    R allgather(Buf<?> all);

    /** See {@link Comm#alltoall(Buf, Buf)}. */
    <A> R alltoall(Buf<A> outgoing, Buf<A> incoming);

    /** See {@link Comm#alltoall(Buf)}. */
    R alltoall(Buf<?> data);

    /** See {@link Comm#gatherv(Buf, Blocks, int)}. */
    <A> R gatherv(Buf<A> block, @Nullable Blocks<A> all, int root);

    /** See {@link Comm#gatherv(Blocks, int)}. */
    R gatherv(Blocks<?> all, int root);

    /** See {@link Comm#scatterv(Blocks, Buf, int)}. */
    <A> R scatterv(@Nullable Blocks<A> all, Buf<A> block, int root);

    /** See {@link Comm#scatterv(Blocks, int)}. */
    R scatterv(Blocks<?> all, int root);

    /** See {@link Comm#allgatherv(Buf, Blocks)}. */
    <A> R allgatherv(Buf<A> block, Blocks<A> all);

    /** See {@link Comm#allgatherv(Blocks)}. */
    R allgatherv(Blocks<?> all);

    /** See {@link Comm#alltoallv(Blocks, Blocks)}. */
    <A> R alltoallv(Blocks<A> outgoing, Blocks<A> incoming);

    /** See {@link Comm#alltoallv(Blocks)}. */
    R alltoallv(Blocks<?> data);

    /** See {@link Comm#alltoallw(List, List)}. */
    R alltoallw(List<? extends Buf<?>> outgoing, List<? extends Buf<?>> incoming);

    /** See {@link Comm#alltoallw(List)}. */
    R alltoallw(List<? extends Buf<?>> data);

    /** See {@link Comm#reduceScatter(Buf, Buf, Op)}. */
    <A> R reduceScatter(Buf<A> data, Buf<A> result, Op<? super A> op);

    /** See {@link Comm#reduceScatter(Buf, Op)}. */
    <A> R reduceScatter(Buf<A> data, Op<? super A> op);

    /** See {@link Comm#reduceScatterv(Blocks, Buf, Op)}. */
    <A> R reduceScatterv(Blocks<A> data, Buf<A> result, Op<? super A> op);

    /** See {@link Comm#reduceScatterv(Blocks, Op)}. */
    <A> R reduceScatterv(Blocks<A> data, Op<? super A> op);

    /** See {@link Comm#scan(Buf, Buf, Op)}. */
    <A> R scan(Buf<A> data, Buf<A> result, Op<? super A> op);

    /** See {@link Comm#scan(Buf, Op)}. */
    <A> R scan(Buf<A> data, Op<? super A> op);

    /** See {@link Comm#exscan(Buf, Buf, Op)}. */
    <A> R exscan(Buf<A> data, Buf<A> result, Op<? super A> op);

    /** See {@link Comm#exscan(Buf, Op)}. */
    <A> R exscan(Buf<A> data, Op<? super A> op);
}
