package io.jmpi.core.comm;

import io.jmpi.Buf;
import io.jmpi.ErrorClass;
import io.jmpi.Op;
import io.jmpi.core.engine.Context;
import io.jmpi.core.engine.Execution;
import io.jmpi.core.memory.Memory;
import io.jmpi.core.reduce.Reduction;
import io.jmpi.core.schedule.Collective;
import io.jmpi.core.schedule.Planner;
import io.jmpi.core.shm.Board;
import io.jmpi.spi.BufView;
import io.jmpi.spi.PredefinedOp;
import io.jmpi.spi.Primitive;
import org.jspecify.annotations.Nullable;

/**
 * Turns the arguments of each collective into an execution of its schedule, once for all modes. A blocking call has run
 * when it returns; the others are only prepared. It needs no lock, since a program orders a communicator's collectives.
 */
final class Collectives {
    private static final BufView<?> NONE = new BufView<>(Memory.NOTHING, 0, 0, Primitive.BYTE);

    /** Blocking calls share tag 0, non-blocking ones count up to this, and persistent ones count above it. */
    private static final int TAGS_PER_MODE = (1 << 30) - 1;

    private final Context context;
    private final Arguments check;
    private final PlanCache plans;
    private final @Nullable BoardCollectives board;
    private final int rank;
    private final int size;
    private int nonblockingCalls;
    private int persistentCalls;

    Collectives(Membership membership, Arguments check, Planner planner) {
        context = membership.context();
        Board shared = membership.board();
        board = shared == null ? null : new BoardCollectives(context, check, shared);
        this.check = check;
        plans = new PlanCache(membership, planner);
        rank = context.rank();
        size = context.size();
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
        BufView<?> in = check.view("allreduce", data);
        BufView<?> out = inPlace ? in : other("allreduce", in, result, in.bytes());
        return combine(mode, Collective.ALLREDUCE, in, out, op, 0, inPlace);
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
        if (view.type().code() != first.type().code()) {
            throw check.error(
                    ErrorClass.TYPE, operation, "one buffer holds " + first.type() + " and the other " + view.type());
        }
        if (view.bytes() != bytes) {
            throw check.error(
                    ErrorClass.COUNT,
                    operation,
                    "a buffer has " + view.count() + " elements, but the other's " + first.count() + " on " + size
                            + " ranks call for " + (bytes >> view.type().shift()));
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
        return issue(mode, plans.get(collective, root, bytes, 1, inPlace, true), in, out, null);
    }

    private Execution combine(
            Mode mode, Collective collective, BufView<?> in, BufView<?> out, Op<?> op, int root, boolean inPlace) {
        Reduction reduction = op instanceof PredefinedOp predefined ? Reduction.of(predefined, in.type()) : null;
        if (reduction == null) {
            throw check.error(ErrorClass.OP, collective.label(), op + " is not defined on " + in.type() + " elements");
        }
        int elementBytes = (int) in.type().size();
        PlanCache.Plan plan = plans.get(collective, root, in.count(), elementBytes, inPlace, reduction.commutative());
        return issue(mode, plan, in, out, reduction);
    }

    private Execution issue(
            Mode mode, PlanCache.Plan plan, BufView<?> in, BufView<?> out, @Nullable Reduction reduction) {
        Collective collective = plan.call().collective();
        String name = collective.label();
        check.open(name);
        boolean sourceOnly = collective == Collective.BCAST
                || (collective == Collective.SCATTER && plan.call().inPlace());
        boolean writes = !(sourceOnly && rank == plan.call().root());
        if (mode != Mode.BLOCKING) {
            check.shared(name, in.base(), false);
            check.shared(name, out.base(), writes);
            Execution execution = new Execution(context, plan.call(), plan.schedule());
            execution.bind(in.base(), in.offset(), out.base(), out.offset(), reduction, nextTag(mode));
            return execution;
        }
        boolean confinedInput = check.isConfined(name, in.base(), false);
        if (check.isConfined(name, out.base(), writes) || confinedInput) {
            BufView<?> staged = Staging.copyOf(out);
            BufView<?> stagedInput = plan.call().inPlace() && in.bytes() <= out.bytes()
                    ? new BufView<>(staged.base(), in.offset() - out.offset(), in.bytes(), in.type())
                    : Staging.copyOf(in);
            issue(mode, plan, stagedInput, staged, reduction);
            if (writes) {
                Staging.copy(staged, out);
            }
        } else if (board != null && plan.onBoard()) {
            board.run(plan.call(), plan.signature(), in.base(), in.offset(), out.base(), out.offset(), reduction);
        } else {
            plan.blocking().bind(in.base(), in.offset(), out.base(), out.offset(), reduction, 0);
            plan.blocking().runBlocking();
        }
        return plan.blocking();
    }

    private int nextTag(Mode mode) {
        return mode == Mode.NONBLOCKING
                ? 1 + Math.floorMod(nonblockingCalls++, TAGS_PER_MODE)
                : 1 + TAGS_PER_MODE + Math.floorMod(persistentCalls++, TAGS_PER_MODE);
    }
}
