package io.jmpi.core.comm;

import io.jmpi.Codec;
import io.jmpi.Nonblocking;
import io.jmpi.Pending;
import io.jmpi.Request;
import java.util.List;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** The non-blocking calls that carry objects. */
interface NonblockingObjectCalls extends Nonblocking {
    Communicator owner();

    private ObjectOperations objects() {
        return new ObjectOperations(owner());
    }

    @Override
    default <T extends @Nullable Object> Request sendObject(T value, int dest, int tag, Codec<T> codec) {
        return objects().startSend(value, dest, tag, codec);
    }

    @Override
    default <T extends @Nullable Object> Pending<T> recvObject(int source, int tag, Codec<T> codec) {
        return objects().startReceive(source, tag, codec).pending();
    }

    @Override
    default <T extends @Nullable Object> Pending<T> bcastObject(@Nullable T value, int root, Codec<T> codec) {
        return objects().start("bcastObject", codec, call -> call.bcast(value, root));
    }

    @Override
    default <T extends @Nullable Object> Pending<List<T>> gatherObjects(T value, int root, Codec<T> codec) {
        return objects().start("gatherObjects", codec, call -> call.gather(value, root));
    }

    @Override
    default <T extends @Nullable Object> Pending<List<T>> allgatherObjects(T value, Codec<T> codec) {
        return objects().start("allgatherObjects", codec, call -> call.allgather(value));
    }

    @Override
    default <T extends @Nullable Object> Pending<T> scatterObjects(
            @Nullable List<? extends T> values, int root, Codec<T> codec) {
        return objects().start("scatterObjects", codec, call -> call.scatter(values, root));
    }

    @Override
    default <T extends @Nullable Object> Pending<List<T>> alltoallObjects(List<? extends T> values, Codec<T> codec) {
        return objects().start("alltoallObjects", codec, call -> call.alltoall(values));
    }

    @Override
    default <T extends @Nullable Object> Pending<@Nullable T> reduceObject(
            T value, BinaryOperator<T> op, int root, Codec<T> codec) {
        return objects().start("reduceObject", codec, call -> call.reduce(value, op, root));
    }

    @Override
    default <T extends @Nullable Object> Pending<T> allreduceObject(T value, BinaryOperator<T> op, Codec<T> codec) {
        return objects().start("allreduceObject", codec, call -> call.allreduce(value, op));
    }
}
