package io.jmpi.core.comm;

import io.jmpi.Blocks;
import io.jmpi.Buf;
import io.jmpi.Codec;
import io.jmpi.Comm;
import io.jmpi.Datatype;
import io.jmpi.Gathered;
import io.jmpi.Nonblocking;
import io.jmpi.Op;
import io.jmpi.Pending;
import io.jmpi.Request;
import io.jmpi.core.operation.OperationRequest;
import io.jmpi.core.operation.PendingValue;
import io.jmpi.core.protocol.Operation;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Starts each operation at once. */
final class NonblockingOperations extends Deferred<Request> implements Nonblocking {
    NonblockingOperations(Communicator comm) {
        super(comm, Mode.NONBLOCKING);
    }

    @Override
    OperationRequest issue(Operation prepared) {
        return context.handOut(prepared);
    }

    @Override
    public Pending<Integer> allreduce(int value, Op<?> op) {
        int[] box = {value};
        return reduced(Buf.of(box), op, () -> box[0]);
    }

    @Override
    public Pending<Long> allreduce(long value, Op<?> op) {
        long[] box = {value};
        return reduced(Buf.of(box), op, () -> box[0]);
    }

    @Override
    public Pending<Float> allreduce(float value, Op<?> op) {
        float[] box = {value};
        return reduced(Buf.of(box), op, () -> box[0]);
    }

    @Override
    public Pending<Double> allreduce(double value, Op<?> op) {
        double[] box = {value};
        return reduced(Buf.of(box), op, () -> box[0]);
    }

    @Override
    public Pending<Boolean> allreduce(boolean value, Op<?> op) {
        boolean[] box = {value};
        return reduced(Buf.of(box), op, () -> box[0]);
    }

    private <T> Pending<T> reduced(Buf<?> box, Op<?> op, Supplier<T> result) {
        return new PendingValue<>(issue(calls.allreduceInPlace(Mode.NONBLOCKING, box, op)), result);
    }

    @Override
    public <A> Pending<Gathered<A>> gathered(Buf<A> block, int root) {
        return new Inferring(calls, "gathered", Mode.NONBLOCKING)
                .gathered(block, root)
                .start(all -> all);
    }

    @Override
    public <A> Pending<Gathered<A>> allgathered(Buf<A> block) {
        return new Inferring(calls, "allgathered", Mode.NONBLOCKING)
                .allgathered(block)
                .start(all -> all);
    }

    @Override
    public <A> Pending<Gathered<A>> exchanged(Blocks<A> outgoing) {
        return new Inferring(calls, "exchanged", Mode.NONBLOCKING)
                .exchanged(outgoing)
                .start(all -> all);
    }

    @Override
    public <A> Pending<A> scattered(@Nullable Blocks<A> all, Datatype<A> type, int root) {
        return new Inferring(calls, "scattered", Mode.NONBLOCKING)
                .scattered(all, type, root)
                .start(Gathered::array);
    }

    @Override
    public <A> Pending<A> broadcasted(@Nullable Buf<A> data, Datatype<A> type, int root) {
        return new Inferring(calls, "broadcasted", Mode.NONBLOCKING)
                .broadcasted(data, type, root)
                .start(Gathered::array);
    }

    @Override
    public Pending<Integer> bcastInt(int value, int root) {
        int[] box = {value};
        return new PendingValue<>(issue(calls.bcast(Mode.NONBLOCKING, Buf.of(box), root)), () -> box[0]);
    }

    @Override
    public Pending<Long> bcastLong(long value, int root) {
        long[] box = {value};
        return new PendingValue<>(issue(calls.bcast(Mode.NONBLOCKING, Buf.of(box), root)), () -> box[0]);
    }

    @Override
    public Pending<Double> bcastDouble(double value, int root) {
        double[] box = {value};
        return new PendingValue<>(issue(calls.bcast(Mode.NONBLOCKING, Buf.of(box), root)), () -> box[0]);
    }

    @Override
    public Pending<Comm> dup() {
        return dup(Map.of());
    }

    @Override
    public Pending<Comm> dup(Map<String, String> info) {
        return new Duplication(comm, info).start();
    }

    @Override
    public <T extends @Nullable Object> Request sendObject(T value, int dest, int tag, Codec<T> codec) {
        return objects().startSend(value, dest, tag, codec);
    }

    @Override
    public <T extends @Nullable Object> Pending<T> recvObject(int source, int tag, Codec<T> codec) {
        return objects().startReceive(source, tag, codec).pending();
    }

    @Override
    public <T extends @Nullable Object> Pending<T> bcastObject(@Nullable T value, int root, Codec<T> codec) {
        return objects().start("bcastObject", codec, call -> call.bcast(value, root));
    }

    @Override
    public <T extends @Nullable Object> Pending<List<T>> gatherObjects(T value, int root, Codec<T> codec) {
        return objects().start("gatherObjects", codec, call -> call.gather(value, root));
    }

    @Override
    public <T extends @Nullable Object> Pending<List<T>> allgatherObjects(T value, Codec<T> codec) {
        return objects().start("allgatherObjects", codec, call -> call.allgather(value));
    }

    @Override
    public <T extends @Nullable Object> Pending<T> scatterObjects(
            @Nullable List<? extends T> values, int root, Codec<T> codec) {
        return objects().start("scatterObjects", codec, call -> call.scatter(values, root));
    }

    @Override
    public <T extends @Nullable Object> Pending<List<T>> alltoallObjects(List<? extends T> values, Codec<T> codec) {
        return objects().start("alltoallObjects", codec, call -> call.alltoall(values));
    }

    @Override
    public <T extends @Nullable Object> Pending<@Nullable T> reduceObject(
            T value, BinaryOperator<T> op, int root, Codec<T> codec) {
        return objects().start("reduceObject", codec, call -> call.reduce(value, op, root));
    }

    @Override
    public <T extends @Nullable Object> Pending<T> allreduceObject(T value, BinaryOperator<T> op, Codec<T> codec) {
        return objects().start("allreduceObject", codec, call -> call.allreduce(value, op));
    }

    private ObjectOperations objects() {
        return new ObjectOperations(comm);
    }
}
