package io.jmpi.core.comm;

import io.jmpi.Blocks;
import io.jmpi.Buf;
import io.jmpi.ErrorClass;
import io.jmpi.Op;
import io.jmpi.core.memory.Memory;
import io.jmpi.core.operation.Execution;
import io.jmpi.core.schedule.Collective;
import io.jmpi.core.schedule.Extents;
import io.jmpi.core.tuning.Tuner;
import io.jmpi.datatype.ElementType;
import io.jmpi.spi.BlocksView;
import io.jmpi.spi.BufView;
import org.jspecify.annotations.Nullable;

/** Checks the arguments of a single group's collectives, once for all modes, and has them dispatched. */
final class Collectives extends CollectiveCalls {
    static final BufView<?> NONE = new BufView<>(Memory.NOTHING, 0, 0, ElementType.BYTE);

    private final int rank;
    private final int size;

    Collectives(Membership membership, Arguments check, PlanCache plans, @Nullable Tuner tuner) {
        super(membership.context(), check, new Dispatcher(membership, check, plans, tuner));
        rank = context.rank();
        size = context.size();
    }

    @Override
    Collectives oneGroup(String operation) {
        return this;
    }

    @Override
    Collectives inPlace(String operation) {
        return this;
    }

    @Override
    Execution barrier(Mode mode) {
        return move(mode, Collective.BARRIER, NONE, NONE, 0, 0, false);
    }

    @Override
    Execution bcast(Mode mode, Buf<?> data, int root) {
        check.root("bcast", root);
        BufView<?> view = check.view("bcast", data);
        return move(mode, Collective.BCAST, view, view, root, view.bytes(), true);
    }

    @Override
    Execution reduce(Mode mode, Buf<?> data, @Nullable Buf<?> result, Op<?> op, int root) {
        check.root("reduce", root);
        BufView<?> in = check.view("reduce", data);
        BufView<?> out = rank == root ? other("reduce", in, result, in.bytes()) : NONE;
        return dispatcher.combine(mode, Collective.REDUCE, in, out, op, root, in.count(), false, null);
    }

    Execution reduceInPlace(Mode mode, Buf<?> data, Op<?> op, int root) {
        if (rank != root) {
            return reduce(mode, data, null, op, root);
        }
        BufView<?> view = check.view("reduce", data);
        return dispatcher.combine(mode, Collective.REDUCE, view, view, op, root, view.count(), true, null);
    }

    @Override
    Execution allreduce(Mode mode, Buf<?> data, Buf<?> result, Op<?> op) {
        return reduceEverywhere(mode, Collective.ALLREDUCE, data, result, op, false);
    }

    @Override
    Execution allreduceInPlace(Mode mode, Buf<?> data, Op<?> op) {
        return reduceEverywhere(mode, Collective.ALLREDUCE, data, data, op, true);
    }

    Execution reduceEverywhere(
            Mode mode, Collective collective, Buf<?> data, Buf<?> result, Op<?> op, boolean inPlace) {
        BufView<?> in = check.view(collective.label(), data);
        BufView<?> out = inPlace ? in : other(collective.label(), in, result, in.bytes());
        return dispatcher.combine(mode, collective, in, out, op, 0, in.count(), inPlace, null);
    }

    @Override
    Execution reduceScatter(Mode mode, Buf<?> data, Buf<?> result, Op<?> op) {
        BufView<?> out = check.view("reduce-scatter", result);
        BufView<?> in = other("reduce-scatter", out, data, out.bytes() * size);
        long count = check.blockCount("reduce-scatter", in, size, "ranks");
        return dispatcher.combine(mode, Collective.REDUCE_SCATTER, in, out, op, 0, count, false, null);
    }

    Execution reduceScatterInPlace(Mode mode, Buf<?> data, Op<?> op) {
        BufView<?> all = check.view("reduce-scatter", data);
        BufView<?> own = ownBlock("reduce-scatter", all);
        return dispatcher.combine(mode, Collective.REDUCE_SCATTER, all, own, op, 0, own.count(), true, null);
    }

    @Override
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

    @Override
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

    @Override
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

    @Override
    Execution alltoall(Mode mode, Buf<?> outgoing, Buf<?> incoming) {
        BufView<?> in = check.view("alltoall", outgoing);
        BufView<?> out = other("alltoall", in, incoming, in.bytes());
        return move(mode, Collective.ALLTOALL, in, out, 0, blockBytes("alltoall", in), false);
    }

    Execution alltoallInPlace(Mode mode, Buf<?> data) {
        BufView<?> all = check.view("alltoall", data);
        return move(mode, Collective.ALLTOALL, all, all, 0, blockBytes("alltoall", all), true);
    }

    @Override
    Execution gatherv(Mode mode, Buf<?> block, @Nullable Blocks<?> all, int root) {
        check.root("gatherv", root);
        BufView<?> in = check.view("gatherv", block);
        return rank == root
                ? collect(mode, Collective.GATHERV, in, all, root, false)
                : move(mode, Collective.GATHERV, in, NONE, root, in.bytes(), false);
    }

    Execution gathervInPlace(Mode mode, Blocks<?> all, int root) {
        BufView<?> own = check.blocks("gatherv", all).block(rank);
        return rank == root ? collect(mode, Collective.GATHERV, own, all, root, true) : gatherv(mode, own, null, root);
    }

    @Override
    Execution allgatherv(Mode mode, Buf<?> block, Blocks<?> all) {
        return collect(mode, Collective.ALLGATHERV, check.view("allgatherv", block), all, 0, false);
    }

    Execution allgathervInPlace(Mode mode, Blocks<?> all) {
        return collect(
                mode, Collective.ALLGATHERV, check.blocks("allgatherv", all).block(rank), all, 0, true);
    }

    private Execution collect(
            Mode mode, Collective collective, BufView<?> own, @Nullable Blocks<?> all, int root, boolean inPlace) {
        BlocksView<?> out = besideOwn(collective.label(), own, check.targets(collective.label(), all), inPlace);
        return dispatcher.move(mode, collective, own, out.all(), root, own.bytes(), inPlace, null, inBytes(out));
    }

    @Override
    Execution scatterv(Mode mode, @Nullable Blocks<?> all, Buf<?> block, int root) {
        return deal(mode, all, check.view("scatterv", block), root, false);
    }

    Execution scattervInPlace(Mode mode, Blocks<?> all, int root) {
        return deal(mode, all, check.blocks("scatterv", all).block(rank), root, true);
    }

    private Execution deal(Mode mode, @Nullable Blocks<?> all, BufView<?> own, int root, boolean inPlace) {
        check.root("scatterv", root);
        if (rank != root) {
            return move(mode, Collective.SCATTERV, NONE, own, root, own.bytes(), false);
        }
        BlocksView<?> in = besideOwn("scatterv", own, all, inPlace);
        return dispatcher.move(mode, Collective.SCATTERV, in.all(), own, root, own.bytes(), inPlace, inBytes(in), null);
    }

    @Override
    Execution alltoallv(Mode mode, Blocks<?> outgoing, Blocks<?> incoming) {
        BlocksView<?> in = check.blocks("alltoallv", outgoing);
        BlocksView<?> out = besideOwn("alltoallv", in.block(rank), check.targets("alltoallv", incoming), false);
        check.disjoint("alltoallv", in, out);
        return dispatcher.move(mode, Collective.ALLTOALLV, in.all(), out.all(), 0, 0, false, inBytes(in), inBytes(out));
    }

    Execution alltoallvInPlace(Mode mode, Blocks<?> data) {
        BlocksView<?> all = check.targets("alltoallv", data);
        Extents blocks = inBytes(all);
        return dispatcher.move(mode, Collective.ALLTOALLV, all.all(), all.all(), 0, 0, true, blocks, blocks);
    }

    @Override
    Execution reduceScatterv(Mode mode, Blocks<?> data, Buf<?> result, Op<?> op) {
        return reduceBlocks(mode, data, check.view("reduce-scatter", result), op, false);
    }

    Execution reduceScattervInPlace(Mode mode, Blocks<?> data, Op<?> op) {
        return reduceBlocks(mode, data, check.blocks("reduce-scatter", data).block(rank), op, true);
    }

    private Execution reduceBlocks(Mode mode, Blocks<?> data, BufView<?> own, Op<?> op, boolean inPlace) {
        BlocksView<?> in = besideOwn("reduce-scatter", own, data, inPlace);
        check.packed("reduce-scatter", in);
        long[] counts = new long[size];
        for (int member = 0; member < size; member++) {
            counts[member] = in.all().type().countIn(in.byteCounts()[member]);
        }
        return dispatcher.combine(
                mode, Collective.REDUCE_SCATTER, in.all(), own, op, 0, 0, inPlace, Extents.packed(counts));
    }

    /** Checks the blocks against this rank's own data, which may lie in a gap between them. */
    private BlocksView<?> besideOwn(String operation, BufView<?> own, @Nullable Blocks<?> all, boolean inPlace) {
        BlocksView<?> blocks = check.blocks(operation, all);
        BufView<?> counterpart = blocks.block(rank);
        check.sameType(operation, own, counterpart);
        if (own.bytes() != counterpart.bytes()) {
            throw check.error(
                    ErrorClass.COUNT,
                    operation,
                    "this rank has " + own.count() + " elements, but its block " + counterpart.count());
        }
        if (!inPlace) {
            check.disjoint(operation, own, blocks);
        }
        return blocks;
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

    private long blockBytes(String operation, BufView<?> all) {
        return check.blockCount(operation, all, size, "ranks") * all.type().size();
    }

    private BufView<?> ownBlock(String operation, BufView<?> all) {
        long count = check.blockCount(operation, all, size, "ranks");
        return all.slice(rank * count, count);
    }

    private Execution move(
            Mode mode, Collective collective, BufView<?> in, BufView<?> out, int root, long bytes, boolean inPlace) {
        return dispatcher.move(mode, collective, in, out, root, bytes, inPlace, null, null);
    }
}
