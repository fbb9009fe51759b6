package io.jmpi;

import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Operations that start at once and return without waiting, from {@link Comm#nonblocking()}.
 *
 * <p>Objects are encoded before a call returns. A collective decodes and combines them on a thread of its own, and reports
 * a value that cannot be encoded when it is waited for.
 */
public interface Nonblocking extends Operations<Request> {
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

    /** See {@link Comm#sendObject(Object, int, int)}. The value is encoded at once, and may then be changed. */
    default <T extends @Nullable Object> Request sendObject(T value, int dest, int tag) {
        return this.<T>sendObject(value, dest, tag, Codec.<T>standard());
    }

    /** As {@link #sendObject(Object, int, int)}, through this codec. */
    <T extends @Nullable Object> Request sendObject(T value, int dest, int tag, Codec<T> codec);

    /** See {@link Comm#recvObject(int, int)}. It needs no size. The first {@link Pending#get} decodes the object. */
    default <T extends @Nullable Object> Pending<T> recvObject(int source, int tag) {
        return this.<T>recvObject(source, tag, Codec.<T>standard());
    }

    /** As {@link #recvObject(int, int)}, through this codec. */
    <T extends @Nullable Object> Pending<T> recvObject(int source, int tag, Codec<T> codec);

    /** See {@link Comm#bcastObject(Object, int)}. */
    default <T extends @Nullable Object> Pending<T> bcastObject(@Nullable T value, int root) {
        return this.<T>bcastObject(value, root, Codec.<T>standard());
    }

    /** As {@link #bcastObject(Object, int)}, through this codec. */
    <T extends @Nullable Object> Pending<T> bcastObject(@Nullable T value, int root, Codec<T> codec);

    /** See {@link Comm#gatherObjects(Object, int)}. */
    default <T extends @Nullable Object> Pending<List<T>> gatherObjects(T value, int root) {
        return this.<T>gatherObjects(value, root, Codec.<T>standard());
    }

    /** As {@link #gatherObjects(Object, int)}, through this codec. */
    <T extends @Nullable Object> Pending<List<T>> gatherObjects(T value, int root, Codec<T> codec);

    /** See {@link Comm#allgatherObjects(Object)}. */
    default <T extends @Nullable Object> Pending<List<T>> allgatherObjects(T value) {
        return this.<T>allgatherObjects(value, Codec.<T>standard());
    }

    /** As {@link #allgatherObjects(Object)}, through this codec. */
    <T extends @Nullable Object> Pending<List<T>> allgatherObjects(T value, Codec<T> codec);

    /** See {@link Comm#scatterObjects(List, int)}. */
    default <T extends @Nullable Object> Pending<T> scatterObjects(@Nullable List<? extends T> values, int root) {
        return this.<T>scatterObjects(values, root, Codec.<T>standard());
    }

    /** As {@link #scatterObjects(List, int)}, through this codec. */
    <T extends @Nullable Object> Pending<T> scatterObjects(
            @Nullable List<? extends T> values, int root, Codec<T> codec);

    /** See {@link Comm#alltoallObjects(List)}. */
    default <T extends @Nullable Object> Pending<List<T>> alltoallObjects(List<? extends T> values) {
        return this.<T>alltoallObjects(values, Codec.<T>standard());
    }

    /** As {@link #alltoallObjects(List)}, through this codec. */
    <T extends @Nullable Object> Pending<List<T>> alltoallObjects(List<? extends T> values, Codec<T> codec);

    /** See {@link Comm#reduceObject(Object, BinaryOperator, int)}. */
    default <T extends @Nullable Object> Pending<@Nullable T> reduceObject(T value, BinaryOperator<T> op, int root) {
        return this.<T>reduceObject(value, op, root, Codec.<T>standard());
    }

    /** As {@link #reduceObject(Object, BinaryOperator, int)}, through this codec. */
    <T extends @Nullable Object> Pending<@Nullable T> reduceObject(
            T value, BinaryOperator<T> op, int root, Codec<T> codec);

    /** See {@link Comm#allreduceObject(Object, BinaryOperator)}. */
    default <T extends @Nullable Object> Pending<T> allreduceObject(T value, BinaryOperator<T> op) {
        return this.<T>allreduceObject(value, op, Codec.<T>standard());
    }

    /** As {@link #allreduceObject(Object, BinaryOperator)}, through this codec. */
    <T extends @Nullable Object> Pending<T> allreduceObject(T value, BinaryOperator<T> op, Codec<T> codec);
}
