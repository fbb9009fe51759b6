package io.jmpi.core.comm;

import io.jmpi.Blocks;
import io.jmpi.Buf;
import io.jmpi.Op;
import io.jmpi.core.operation.Context;
import io.jmpi.core.protocol.Operation;
import io.jmpi.core.schedule.Extents;
import io.jmpi.spi.BlocksView;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Where all three modes enter the collectives that both one group and two have. A blocking call has run when it returns;
 * the others are only prepared.
 */
abstract sealed class CollectiveCalls permits Collectives, InterCollectives {
    final Context context;
    final Arguments check;

    /** An intercommunicator's is that of both its groups. */
    final Dispatcher dispatcher;

    CollectiveCalls(Context context, Arguments check, Dispatcher dispatcher) {
        this.context = context;
        this.check = check;
        this.dispatcher = dispatcher;
    }

    /** For a call that only a single group has. Throws on an intercommunicator. */
    abstract Collectives oneGroup(String operation);

    final void requireOneGroup(String operation) {
        var _ = oneGroup(operation);
    }

    /** As {@link #oneGroup}, for an in-place form. */
    abstract Collectives inPlace(String operation);

    abstract Operation barrier(Mode mode);

    abstract Operation bcast(Mode mode, Buf<?> data, int root);

    abstract Operation reduce(Mode mode, Buf<?> data, @Nullable Buf<?> result, Op<?> op, int root);

    abstract Operation allreduce(Mode mode, Buf<?> data, Buf<?> result, Op<?> op);

    /** The result replaces the data, between two groups too: they need that for single values. */
    abstract Operation allreduceInPlace(Mode mode, Buf<?> data, Op<?> op);

    abstract Operation reduceScatter(Mode mode, Buf<?> data, Buf<?> result, Op<?> op);

    abstract Operation reduceScatterv(Mode mode, Blocks<?> data, Buf<?> result, Op<?> op);

    abstract Operation gather(Mode mode, Buf<?> block, @Nullable Buf<?> all, int root);

    abstract Operation gatherv(Mode mode, Buf<?> block, @Nullable Blocks<?> all, int root);

    abstract Operation scatter(Mode mode, @Nullable Buf<?> all, Buf<?> block, int root);

    abstract Operation scatterv(Mode mode, @Nullable Blocks<?> all, Buf<?> block, int root);

    abstract Operation allgather(Mode mode, Buf<?> block, Buf<?> all);

    abstract Operation allgatherv(Mode mode, Buf<?> block, Blocks<?> all);

    abstract Operation alltoall(Mode mode, Buf<?> outgoing, Buf<?> incoming);

    abstract Operation alltoallv(Mode mode, Blocks<?> outgoing, Blocks<?> incoming);

    final Operation alltoallw(
            Mode mode, List<? extends Buf<?>> outgoing, List<? extends Buf<?>> incoming, boolean inPlace) {
        return new Alltoallw(context, check, dispatcher, mode).issue(outgoing, incoming, inPlace);
    }

    static Extents inBytes(BlocksView<?> blocks) {
        return new Extents(blocks.byteOffsets(), blocks.byteCounts());
    }
}
