package io.jmpi.core.comm;

import io.jmpi.Codec;
import io.jmpi.Nonblocking;
import io.jmpi.Pending;
import io.jmpi.Request;
import io.jmpi.core.codec.ObjectCollective;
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
        ObjectCollective<T> call = objects().collective("bcastObject", codec);
        return call.start(call.bcast(value, root));
    }

    @Override
    default <T extends @Nullable Object> Pending<List<T>> gatherObjects(T value, int root, Codec<T> codec) {
        ObjectCollective<T> call = objects().collective("gatherObjects", codec);
        return call.start(call.gather(value, root));
    }

    @Override
    default <T extends @Nullable Object> Pending<List<T>> allgatherObjects(T value, Codec<T> codec) {
        ObjectCollective<T> call = objects().collective("allgatherObjects", codec);
        return call.start(call.allgather(value));
    }

    @Override
    default <T extends @Nullable Object> Pending<T> scatterObjects(
            @Nullable List<? extends T> values, int root, Codec<T> codec) {
        ObjectCollective<T> call = objects().collective("scatterObjects", codec);
        return call.start(call.scatter(values, root));
    }

    @Override
    default <T extends @Nullable Object> Pending<List<T>> alltoallObjects(List<? extends T> values, Codec<T> codec) {
        ObjectCollective<T> call = objects().collective("alltoallObjects", codec);
        return call.start(call.alltoall(values));
    }

    @Override
    default <T extends @Nullable Object> Pending<@Nullable T> reduceObject(
            T value, BinaryOperator<T> op, int root, Codec<T> codec) {
        ObjectCollective<T> call = objects().collective("reduceObject", codec);
        return call.start(call.reduce(value, op, root));
    }

    @Override
    default <T extends @Nullable Object> Pending<T> allreduceObject(T value, BinaryOperator<T> op, Codec<T> codec) {
        ObjectCollective<T> call = objects().collective("allreduceObject", codec);
        return call.start(call.allreduce(value, op));
    }
}
