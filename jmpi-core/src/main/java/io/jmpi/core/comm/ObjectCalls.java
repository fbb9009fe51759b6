package io.jmpi.core.comm;

import io.jmpi.Codec;
import io.jmpi.Comm;
import java.util.List;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** The calls of a communicator that carry objects. */
abstract class ObjectCalls implements Comm {
    /** Made for each call, so that a program that sends no object loads none of it. */
    private ObjectOperations objects() {
        return new ObjectOperations((Communicator) this);
    }

    @Override
    public final <T extends @Nullable Object> void sendObject(T value, int dest, int tag, Codec<T> codec) {
        objects().send(value, dest, tag, codec);
    }

    @Override
    public final <T extends @Nullable Object> T recvObject(int source, int tag, Codec<T> codec) {
        return objects().startReceive(source, tag, codec).finish();
    }

    @Override
    public final <T extends @Nullable Object> T bcastObject(@Nullable T value, int root, Codec<T> codec) {
        return objects().collective("bcastObject", codec).bcast(value, root).get();
    }

    @Override
    public final <T extends @Nullable Object> List<T> gatherObjects(T value, int root, Codec<T> codec) {
        return objects().collective("gatherObjects", codec).gather(value, root).get();
    }

    @Override
    public final <T extends @Nullable Object> List<T> allgatherObjects(T value, Codec<T> codec) {
        return objects().collective("allgatherObjects", codec).allgather(value).get();
    }

    @Override
    public final <T extends @Nullable Object> T scatterObjects(
            @Nullable List<? extends T> values, int root, Codec<T> codec) {
        return objects()
                .collective("scatterObjects", codec)
                .scatter(values, root)
                .get();
    }

    @Override
    public final <T extends @Nullable Object> List<T> alltoallObjects(List<? extends T> values, Codec<T> codec) {
        return objects().collective("alltoallObjects", codec).alltoall(values).get();
    }

    @Override
    public final <T extends @Nullable Object> @Nullable T reduceObject(
            T value, BinaryOperator<T> op, int root, Codec<T> codec) {
        return objects()
                .collective("reduceObject", codec)
                .reduce(value, op, root)
                .get();
    }

    @Override
    public final <T extends @Nullable Object> T allreduceObject(T value, BinaryOperator<T> op, Codec<T> codec) {
        return objects()
                .collective("allreduceObject", codec)
                .allreduce(value, op)
                .get();
    }
}
