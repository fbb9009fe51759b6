package io.jmpi.core.comm;

import io.jmpi.Codec;
import io.jmpi.Comm;
import java.util.List;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** The calls of a communicator that carry objects. */
interface ObjectCalls extends Comm {
    /** Made for each call, so that a program that sends no object loads none of it. */
    private ObjectOperations objects() {
        return new ObjectOperations((Communicator) this);
    }

    @Override
    default <T extends @Nullable Object> void sendObject(T value, int dest, int tag, Codec<T> codec) {
        objects().startSend(value, dest, tag, codec).finish();
    }

    @Override
    default <T extends @Nullable Object> T recvObject(int source, int tag, Codec<T> codec) {
        return objects().receive(source, tag, codec);
    }

    @Override
    default <T extends @Nullable Object> T bcastObject(@Nullable T value, int root, Codec<T> codec) {
        return objects().run("bcastObject", codec, call -> call.bcast(value, root));
    }

    @Override
    default <T extends @Nullable Object> List<T> gatherObjects(T value, int root, Codec<T> codec) {
        return objects().run("gatherObjects", codec, call -> call.gather(value, root));
    }

    @Override
    default <T extends @Nullable Object> List<T> allgatherObjects(T value, Codec<T> codec) {
        return objects().run("allgatherObjects", codec, call -> call.allgather(value));
    }

    @Override
    default <T extends @Nullable Object> T scatterObjects(
            @Nullable List<? extends T> values, int root, Codec<T> codec) {
        return objects().run("scatterObjects", codec, call -> call.scatter(values, root));
    }

    @Override
    default <T extends @Nullable Object> List<T> alltoallObjects(List<? extends T> values, Codec<T> codec) {
        return objects().run("alltoallObjects", codec, call -> call.alltoall(values));
    }

    @Override
    default <T extends @Nullable Object> @Nullable T reduceObject(
            T value, BinaryOperator<T> op, int root, Codec<T> codec) {
        return objects().run("reduceObject", codec, call -> call.reduce(value, op, root));
    }

    @Override
    default <T extends @Nullable Object> T allreduceObject(T value, BinaryOperator<T> op, Codec<T> codec) {
        return objects().run("allreduceObject", codec, call -> call.allreduce(value, op));
    }
}
