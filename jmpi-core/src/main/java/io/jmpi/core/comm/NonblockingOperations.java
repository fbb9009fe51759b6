package io.jmpi.core.comm;

import io.jmpi.Blocks;
import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Datatype;
import io.jmpi.Gathered;
import io.jmpi.Op;
import io.jmpi.Pending;
import io.jmpi.Request;
import io.jmpi.core.operation.OperationRequest;
import io.jmpi.core.operation.PendingValue;
import io.jmpi.core.protocol.Operation;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Starts each operation at once. */
final class NonblockingOperations extends Deferred<Request> implements NonblockingObjectCalls {
    private final Communicator owner;
    private final Inferring inferring;

    NonblockingOperations(Communicator comm) {
        super(comm, Mode.NONBLOCKING);
        owner = comm;
        inferring = new Inferring(context, comm.check, comm.collectives, false);
    }

    @Override
    public Communicator owner() {
        return owner;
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
        return new PendingValue<>(issue(calls.allreduceBox(Mode.NONBLOCKING, box, op)), result);
    }

    @Override
    public <A> Pending<Gathered<A>> gathered(Buf<A> block, int root) {
        return inferring("gathered").gathered(block, root).start();
    }

    @Override
    public <A> Pending<Gathered<A>> allgathered(Buf<A> block) {
        return inferring("allgathered").allgathered(block).start();
    }

    @Override
    public <A> Pending<Gathered<A>> exchanged(Blocks<A> outgoing) {
        return inferring("exchanged").exchanged(outgoing).start();
    }

    @Override
    public <A> Pending<A> scattered(@Nullable Blocks<A> all, Datatype<A> type, int root) {
        return inferring("scattered").scattered(all, type, root).start();
    }

    @Override
    public <A> Pending<A> broadcasted(@Nullable Buf<A> data, Datatype<A> type, int root) {
        return inferring("broadcasted").broadcasted(data, type, root).start();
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

    private Inferring inferring(String operation) {
        calls.requireOneGroup(operation);
        return inferring;
    }
}
