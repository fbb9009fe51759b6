package io.jmpi.core.comm;

import io.jmpi.Buf;
import io.jmpi.Nonblocking;
import io.jmpi.Op;
import io.jmpi.Pending;
import io.jmpi.Request;
import io.jmpi.core.engine.Context;
import io.jmpi.core.engine.Operation;
import io.jmpi.core.engine.PendingValue;
import java.util.function.Supplier;

/** Starts each operation at once. */
final class NonblockingOperations extends Deferred<Request> implements Nonblocking {
    NonblockingOperations(Context context, Arguments check, Collectives collectives) {
        super(context, check, collectives, Mode.NONBLOCKING);
    }

    @Override
    Operation issue(Operation prepared) {
        return context.engine().start(prepared);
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
        return new PendingValue<>(issue(collectives.allreduce(Mode.NONBLOCKING, box, box, op, true)), result);
    }
}
