package io.jmpi.core.comm;

import io.jmpi.Buf;
import io.jmpi.ErrorClass;
import io.jmpi.Op;
import io.jmpi.core.memory.Memory;
import io.jmpi.core.operation.Execution;
import io.jmpi.core.schedule.Collective;
import io.jmpi.core.schedule.Planner;
import io.jmpi.datatype.ElementType;
import io.jmpi.spi.BufView;
import org.jspecify.annotations.Nullable;

/** Checks the arguments of the collectives with even blocks, once for all modes, and has them dispatched. */
final class Collectives {
    static final BufView<?> NONE = new BufView<>(Memory.NOTHING, 0, 0, ElementType.BYTE);

    final Dispatcher dispatcher;
    final UnevenCollectives uneven;
    private final Arguments check;
    private final int rank;
    private final int size;

    Collectives(Membership membership, Arguments check, Planner planner) {
        this.check = check;
        rank = membership.context().rank();
        size = membership.context().size();
        dispatcher = new Dispatcher(membership, check, planner);
        uneven = new UnevenCollectives(check, dispatcher, rank, size);
    }

    Execution barrier(Mode mode) {
        return move(mode, Collective.BARRIER, NONE, NONE, 0, 0, false);
    }

    Execution bcast(Mode mode, Buf<?> data, int root) {
        check.root("bcast", root);
        BufView<?> view = check.view("bcast", data);
        return move(mode, Collective.BCAST, view, view, root, view.bytes(), true);
    }

    Execution reduce(Mode mode, Buf<?> data, @Nullable Buf<?> result, Op<?> op, int root, boolean inPlace) {
        check.root("reduce", root);
        BufView<?> in = check.view("reduce", data);
        BufView<?> out = rank != root ? NONE : inPlace ? in : other("reduce", in, result, in.bytes());
        return combine(mode, Collective.REDUCE, in, out, op, root, inPlace && rank == root);
    }

    Execution allreduce(Mode mode, Buf<?> data, Buf<?> result, Op<?> op, boolean inPlace) {
        return reduceEverywhere(mode, Collective.ALLREDUCE, data, result, op, inPlace);
    }

    Execution reduceEverywhere(
            Mode mode, Collective collective, Buf<?> data, Buf<?> result, Op<?> op, boolean inPlace) {
        BufView<?> in = check.view(collective.label(), data);
        BufView<?> out = inPlace ? in : other(collective.label(), in, result, in.bytes());
        return combine(mode, collective, in, out, op, 0, inPlace);
    }

    Execution reduceScatter(Mode mode, Buf<?> data, Buf<?> result, Op<?> op) {
        BufView<?> out = check.view("reduce-scatter", result);
        BufView<?> in = other("reduce-scatter", out, data, out.bytes() * size);
        long count = blockCount("reduce-scatter", in);
        return dispatcher.combine(mode, Collective.REDUCE_SCATTER, in, out, op, 0, count, false, null);
    }

    Execution reduceScatterInPlace(Mode mode, Buf<?> data, Op<?> op) {
        BufView<?> all = check.view("reduce-scatter", data);
        BufView<?> own = ownBlock("reduce-scatter", all);
        return dispatcher.combine(mode, Collective.REDUCE_SCATTER, all, own, op, 0, own.count(), true, null);
    }

    Execution gather(Mode mode, Buf<?> block, @Nullable Buf<?> all, int root) {
        check.root("gather", root);
        BufView<?> in = check.view("gather", block);
        BufView<?> out = rank == root ? other("gather", in, all, in.bytes() * size) : NONE;
        return move(mode, Collective.GATHER, in, out, root, in.bytes(), false);
    }

    Execution gatherInPlace(Mode mode, Buf<?> data, int root) {
        if (rank != root) {
            return gather(mode, data, null, root);
        }
        BufView<?> all = check.view("gather", data);
        BufView<?> own = ownBlock("gather", all);
        return move(mode, Collective.GATHER, own, all, root, own.bytes(), true);
    }

    Execution scatter(Mode mode, @Nullable Buf<?> all, Buf<?> block, int root) {
        check.root("scatter", root);
        BufView<?> out = check.view("scatter", block);
        BufView<?> in = rank == root ? other("scatter", out, all, out.bytes() * size) : NONE;
        return move(mode, Collective.SCATTER, in, out, root, out.bytes(), false);
    }

    Execution scatterInPlace(Mode mode, Buf<?> data, int root) {
        if (rank != root) {
            return scatter(mode, null, data, root);
        }
        BufView<?> all = check.view("scatter", data);
        BufView<?> own = ownBlock("scatter", all);
        return move(mode, Collective.SCATTER, all, own, root, own.bytes(), true);
    }

    Execution allgather(Mode mode, Buf<?> block, Buf<?> all) {
        BufView<?> in = check.view("allgather", block);
        BufView<?> out = other("allgather", in, all, in.bytes() * size);
        return move(mode, Collective.ALLGATHER, in, out, 0, in.bytes(), false);
    }

    Execution allgatherInPlace(Mode mode, Buf<?> data) {
        BufView<?> all = check.view("allgather", data);
        BufView<?> own = ownBlock("allgather", all);
        return move(mode, Collective.ALLGATHER, own, all, 0, own.bytes(), true);
    }

    Execution alltoall(Mode mode, Buf<?> outgoing, Buf<?> incoming, boolean inPlace) {
        BufView<?> in = check.view("alltoall", outgoing);
        BufView<?> out = inPlace ? in : other("alltoall", in, incoming, in.bytes());
        return move(
                mode,
                Collective.ALLTOALL,
                in,
                out,
                0,
                blockCount("alltoall", in) * in.type().size(),
                inPlace);
    }

    /** Checks a call's second buffer against its first. */
    private BufView<?> other(String operation, BufView<?> first, @Nullable Buf<?> second, long bytes) {
        BufView<?> view = check.view(operation, second);
        check.sameType(operation, first, view);
        if (view.bytes() != bytes) {
            throw check.error(
                    ErrorClass.COUNT,
                    operation,
                    "a buffer has " + view.count() + " elements, but the other's " + first.count() + " on " + size
                            + " ranks call for " + view.type().countIn(bytes));
        }
        check.disjoint(operation, first, view);
        return view;
    }

    private long blockCount(String operation, BufView<?> all) {
        if (all.count() % size != 0) {
            throw check.error(
                    ErrorClass.COUNT, operation, all.count() + " elements do not divide among " + size + " ranks");
        }
        return all.count() / size;
    }

    private BufView<?> ownBlock(String operation, BufView<?> all) {
        long count = blockCount(operation, all);
        return all.slice(rank * count, count);
    }

    private Execution move(
            Mode mode, Collective collective, BufView<?> in, BufView<?> out, int root, long bytes, boolean inPlace) {
        return dispatcher.move(mode, collective, in, out, root, bytes, inPlace, null, null);
    }

    private Execution combine(
            Mode mode, Collective collective, BufView<?> in, BufView<?> out, Op<?> op, int root, boolean inPlace) {
        return dispatcher.combine(mode, collective, in, out, op, root, in.count(), inPlace, null);
    }
}
