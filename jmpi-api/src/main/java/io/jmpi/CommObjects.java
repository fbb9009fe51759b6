package io.jmpi;

import java.util.List;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The calls of {@link Comm} that carry objects, through {@link Codec#standard()} or a given codec. If a rank's value,
 * codec or operator fails in a collective, that rank throws, and so does every rank whose result depends on it.
 */
interface CommObjects {
    /** Sends an object of any size as one message. If it cannot be encoded, nothing is sent. */
    default <T extends @Nullable Object> void sendObject(T value, int dest, int tag) {
        this.<T>sendObject(value, dest, tag, Codec.<T>standard());
    }

    /** As {@link #sendObject(Object, int, int)}, through this codec. */
    <T extends @Nullable Object> void sendObject(T value, int dest, int tag, Codec<T> codec);

    /** Receives an object, or null from {@link Comm#PROC_NULL}. To learn its source and tag, use {@link Comm#claim}. */
    @SuppressWarnings("TypeParameterUnusedInFormals") // the caller knows what was sent
    default <T extends @Nullable Object> T recvObject(int source, int tag) {
        return this.<T>recvObject(source, tag, Codec.<T>standard());
    }

    /** As {@link #recvObject(int, int)}, through this codec. */
    <T extends @Nullable Object> T recvObject(int source, int tag, Codec<T> codec);

    /** Returns the root's value: itself at the root, and a copy elsewhere. */
    default <T extends @Nullable Object> T bcastObject(@Nullable T value, int root) {
        return this.<T>bcastObject(value, root, Codec.<T>standard());
    }

    /** As {@link #bcastObject(Object, int)}, through this codec. */
    <T extends @Nullable Object> T bcastObject(@Nullable T value, int root, Codec<T> codec);

    /** Returns copies of all ranks' values in rank order at the root, and an empty list elsewhere. */
    default <T extends @Nullable Object> List<T> gatherObjects(T value, int root) {
        return this.<T>gatherObjects(value, root, Codec.<T>standard());
    }

    /** As {@link #gatherObjects(Object, int)}, through this codec. */
    <T extends @Nullable Object> List<T> gatherObjects(T value, int root, Codec<T> codec);

    /** Returns copies of all ranks' values, in rank order. */
    default <T extends @Nullable Object> List<T> allgatherObjects(T value) {
        return this.<T>allgatherObjects(value, Codec.<T>standard());
    }

    /** As {@link #allgatherObjects(Object)}, through this codec. */
    <T extends @Nullable Object> List<T> allgatherObjects(T value, Codec<T> codec);

    /** Returns on rank i a copy of element i of the root's list, which may be null elsewhere. */
    default <T extends @Nullable Object> T scatterObjects(@Nullable List<? extends T> values, int root) {
        return this.<T>scatterObjects(values, root, Codec.<T>standard());
    }

    /** As {@link #scatterObjects(List, int)}, through this codec. */
    <T extends @Nullable Object> T scatterObjects(@Nullable List<? extends T> values, int root, Codec<T> codec);

    /** Returns on rank j a list whose element i is a copy of element j of rank i's list. */
    default <T extends @Nullable Object> List<T> alltoallObjects(List<? extends T> values) {
        return this.<T>alltoallObjects(values, Codec.<T>standard());
    }

    /** As {@link #alltoallObjects(List)}, through this codec. */
    <T extends @Nullable Object> List<T> alltoallObjects(List<? extends T> values, Codec<T> codec);

    /** Combines copies of all values in rank order, with an associative operator. Returns null except at the root. */
    default <T extends @Nullable Object> @Nullable T reduceObject(T value, BinaryOperator<T> op, int root) {
        return this.<T>reduceObject(value, op, root, Codec.<T>standard());
    }

    /** As {@link #reduceObject(Object, BinaryOperator, int)}, through this codec. */
    <T extends @Nullable Object> @Nullable T reduceObject(T value, BinaryOperator<T> op, int root, Codec<T> codec);

    /** Combines copies of all values in rank order, with an associative operator, and returns the result on all. */
    default <T extends @Nullable Object> T allreduceObject(T value, BinaryOperator<T> op) {
        return this.<T>allreduceObject(value, op, Codec.<T>standard());
    }

    /** As {@link #allreduceObject(Object, BinaryOperator)}, through this codec. */
    <T extends @Nullable Object> T allreduceObject(T value, BinaryOperator<T> op, Codec<T> codec);
}
