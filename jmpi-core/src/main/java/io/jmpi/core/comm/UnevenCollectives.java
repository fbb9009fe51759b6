package io.jmpi.core.comm;

import static io.jmpi.core.comm.Collectives.NONE;

import io.jmpi.Blocks;
import io.jmpi.Buf;
import io.jmpi.ErrorClass;
import io.jmpi.Op;
import io.jmpi.core.operation.Execution;
import io.jmpi.core.schedule.Collective;
import io.jmpi.core.schedule.Extents;
import io.jmpi.spi.BlocksView;
import io.jmpi.spi.BufView;
import org.jspecify.annotations.Nullable;

/** Checks the arguments of the v forms, once for all modes, and has them dispatched. */
final class UnevenCollectives {
    private final Arguments check;
    private final Dispatcher dispatcher;
    private final int rank;
    private final int size;

    UnevenCollectives(Arguments check, Dispatcher dispatcher, int rank, int size) {
        this.check = check;
        this.dispatcher = dispatcher;
        this.rank = rank;
        this.size = size;
    }

    Execution gather(Mode mode, Buf<?> block, @Nullable Blocks<?> all, int root) {
        check.root("gatherv", root);
        BufView<?> in = check.view("gatherv", block);
        return rank == root
                ? collect(mode, Collective.GATHERV, in, all, root, false)
                : dispatcher.move(mode, Collective.GATHERV, in, NONE, root, in.bytes(), false, null, null);
    }

    Execution gatherInPlace(Mode mode, Blocks<?> all, int root) {
        BufView<?> own = check.blocks("gatherv", all).block(rank);
        return rank == root ? collect(mode, Collective.GATHERV, own, all, root, true) : gather(mode, own, null, root);
    }

    Execution allgather(Mode mode, Buf<?> block, Blocks<?> all, boolean inPlace) {
        return collect(mode, Collective.ALLGATHERV, check.view("allgatherv", block), all, 0, inPlace);
    }

    Execution allgatherInPlace(Mode mode, Blocks<?> all) {
        return allgather(mode, check.blocks("allgatherv", all).block(rank), all, true);
    }

    private Execution collect(
            Mode mode, Collective collective, BufView<?> own, @Nullable Blocks<?> all, int root, boolean inPlace) {
        BlocksView<?> out = besideOwn(collective.label(), own, check.targets(collective.label(), all), inPlace);
        return dispatcher.move(mode, collective, own, out.all(), root, own.bytes(), inPlace, null, inBytes(out));
    }

    Execution scatter(Mode mode, @Nullable Blocks<?> all, Buf<?> block, int root) {
        return scatter(mode, all, check.view("scatterv", block), root, false);
    }

    Execution scatterInPlace(Mode mode, Blocks<?> all, int root) {
        return scatter(mode, all, check.blocks("scatterv", all).block(rank), root, true);
    }

    private Execution scatter(Mode mode, @Nullable Blocks<?> all, BufView<?> own, int root, boolean inPlace) {
        check.root("scatterv", root);
        if (rank != root) {
            return dispatcher.move(mode, Collective.SCATTERV, NONE, own, root, own.bytes(), false, null, null);
        }
        BlocksView<?> in = besideOwn("scatterv", own, all, inPlace);
        return dispatcher.move(mode, Collective.SCATTERV, in.all(), own, root, own.bytes(), inPlace, inBytes(in), null);
    }

    Execution alltoall(Mode mode, Blocks<?> outgoing, Blocks<?> incoming, boolean inPlace) {
        BlocksView<?> in = check.blocks("alltoallv", outgoing);
        BlocksView<?> out = besideOwn("alltoallv", in.block(rank), check.targets("alltoallv", incoming), inPlace);
        if (!inPlace) {
            check.disjoint("alltoallv", in, out);
        }
        return dispatcher.move(
                mode, Collective.ALLTOALLV, in.all(), out.all(), 0, 0, inPlace, inBytes(in), inBytes(out));
    }

    Execution reduceScatter(Mode mode, Blocks<?> data, Buf<?> result, Op<?> op, boolean inPlace) {
        BufView<?> own = check.view("reduce-scatter", result);
        BlocksView<?> in = besideOwn("reduce-scatter", own, data, inPlace);
        long[] counts = new long[size];
        long end = 0;
        for (int member = 0; member < size; member++) {
            if (in.byteOffsets()[member] != end) {
                throw check.error(
                        ErrorClass.COUNT, "reduce-scatter", "block " + member + " does not follow the one before");
            }
            end += in.byteCounts()[member];
            counts[member] = in.all().type().countIn(in.byteCounts()[member]);
        }
        return dispatcher.combine(
                mode, Collective.REDUCE_SCATTER, in.all(), own, op, 0, 0, inPlace, Extents.packed(counts));
    }

    Execution reduceScatterInPlace(Mode mode, Blocks<?> data, Op<?> op) {
        return reduceScatter(mode, data, check.blocks("reduce-scatter", data).block(rank), op, true);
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

    private static Extents inBytes(BlocksView<?> blocks) {
        return new Extents(blocks.byteOffsets(), blocks.byteCounts());
    }
}
