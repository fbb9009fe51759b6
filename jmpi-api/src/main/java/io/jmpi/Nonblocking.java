package io.jmpi;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Operations that start at once and return without waiting, from {@link Comm#nonblocking()}. */
public interface Nonblocking extends Operations<Request>, NonblockingObjects {
    /** See {@link Comm#allreduce(int, Op)}. */
    Pending<Integer> allreduce(int value, Op<?> op);

    /** See {@link Comm#allreduce(long, Op)}. */
    Pending<Long> allreduce(long value, Op<?> op);

    /** See {@link Comm#allreduce(float, Op)}. */
    Pending<Float> allreduce(float value, Op<?> op);

    /** See {@link Comm#allreduce(double, Op)}. */
    Pending<Double> allreduce(double value, Op<?> op);

    /** See {@link Comm#allreduce(boolean, Op)}. */
    Pending<Boolean> allreduce(boolean value, Op<?> op);

    /** See {@link Comm#gathered(Buf, int)}. */
    <A> Pending<Gathered<A>> gathered(Buf<A> block, int root);

    /** See {@link Comm#allgathered(Buf)}. */
    <A> Pending<Gathered<A>> allgathered(Buf<A> block);

    /** See {@link Comm#exchanged(Blocks)}. */
    <A> Pending<Gathered<A>> exchanged(Blocks<A> outgoing);

    /** See {@link Comm#scattered(Blocks, Datatype, int)}. */
    <A> Pending<A> scattered(@Nullable Blocks<A> all, Datatype<A> type, int root);

    /** See {@link Comm#broadcasted(Buf, Datatype, int)}. */
    <A> Pending<A> broadcasted(@Nullable Buf<A> data, Datatype<A> type, int root);

    /** See {@link Comm#bcastInt}. */
    Pending<Integer> bcastInt(int value, int root);

    /** See {@link Comm#bcastLong}. */
    Pending<Long> bcastLong(long value, int root);

    /** See {@link Comm#bcastDouble}. */
    Pending<Double> bcastDouble(double value, int root);

    /** See {@link Comm#dup()}. The attributes are copied by this call, and the duplicate is of the same kind. */
    Pending<Comm> dup();

    /** See {@link Comm#dup(Map)}. */
    Pending<Comm> dup(Map<String, String> info);
}
