package io.jmpi.core.comm;

import io.jmpi.Blocks;
import io.jmpi.Buf;
import io.jmpi.Op;
import io.jmpi.core.operation.Context;
import io.jmpi.core.protocol.Operation;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where all three modes enter the collectives. This class serves a single group, and {@link InterCollectives} overrides
 * it for two. A blocking call has run when it returns; the others are only prepared.
 */
class CollectiveCalls {
    /** For the forms that only a single group has: reach them through {@link #inPlace} or {@link #scans}. */
    final Collectives even;

    final UnevenCollectives uneven;
    private final Context context;
    private final Arguments check;

    CollectiveCalls(Context context, Arguments check, Collectives even) {
        this.context = context;
        this.check = check;
        this.even = even;
        uneven = even.uneven;
    }

    /** Throws on an intercommunicator. */
    void requireOneGroup(String operation) {}

    /** Returns this, or throws on an intercommunicator. */
    CollectiveCalls inPlace(String operation) {
        return this;
    }

    final Collectives scans(String operation) {
        requireOneGroup(operation);
        return even;
    }

    Operation barrier(Mode mode) {
        return even.barrier(mode);
    }

    Operation bcast(Mode mode, Buf<?> data, int root) {
        return even.bcast(mode, data, root);
    }

    Operation reduce(Mode mode, Buf<?> data, @Nullable Buf<?> result, Op<?> op, int root) {
        return even.reduce(mode, data, result, op, root, false);
    }

    Operation allreduce(Mode mode, Buf<?> data, Buf<?> result, Op<?> op) {
        return even.allreduce(mode, data, result, op, false);
    }

    /** The result replaces the value in the box. */
    Operation allreduceBox(Mode mode, Buf<?> box, Op<?> op) {
        return even.allreduce(mode, box, box, op, true);
    }

    Operation reduceScatter(Mode mode, Buf<?> data, Buf<?> result, Op<?> op) {
        return even.reduceScatter(mode, data, result, op);
    }

    Operation reduceScatterv(Mode mode, Blocks<?> data, Buf<?> result, Op<?> op) {
        return uneven.reduceScatter(mode, data, result, op, false);
    }

    Operation gather(Mode mode, Buf<?> block, @Nullable Buf<?> all, int root) {
        return even.gather(mode, block, all, root);
    }

    Operation gatherv(Mode mode, Buf<?> block, @Nullable Blocks<?> all, int root) {
        return uneven.gather(mode, block, all, root);
    }

    Operation scatter(Mode mode, @Nullable Buf<?> all, Buf<?> block, int root) {
        return even.scatter(mode, all, block, root);
    }

    Operation scatterv(Mode mode, @Nullable Blocks<?> all, Buf<?> block, int root) {
        return uneven.scatter(mode, all, block, root);
    }

    Operation allgather(Mode mode, Buf<?> block, Buf<?> all) {
        return even.allgather(mode, block, all);
    }

    Operation allgatherv(Mode mode, Buf<?> block, Blocks<?> all) {
        return uneven.allgather(mode, block, all, false);
    }

    Operation alltoall(Mode mode, Buf<?> outgoing, Buf<?> incoming) {
        return even.alltoall(mode, outgoing, incoming, false);
    }

    Operation alltoallv(Mode mode, Blocks<?> outgoing, Blocks<?> incoming) {
        return uneven.alltoall(mode, outgoing, incoming, false);
    }

    final Operation alltoallw(
            Mode mode, List<? extends Buf<?>> outgoing, List<? extends Buf<?>> incoming, boolean inPlace) {
        return new Alltoallw(context, check, even.dispatcher, mode).issue(outgoing, incoming, inPlace);
    }
}
