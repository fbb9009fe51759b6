package io.jmpi.core.comm;

import io.jmpi.ErrorClass;
import io.jmpi.Op;
import io.jmpi.core.engine.Checks;
import io.jmpi.core.engine.Context;
import io.jmpi.core.engine.Execution;
import io.jmpi.core.engine.Tracer;
import io.jmpi.core.reduce.Reduction;
import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Collective;
import io.jmpi.core.schedule.Extents;
import io.jmpi.core.schedule.Planner;
import io.jmpi.core.shm.Board;
import io.jmpi.core.trace.Caller;
import io.jmpi.spi.BufView;
import io.jmpi.spi.Packer;
import org.jspecify.annotations.Nullable;

/**
 * Finds the plan for a checked collective call. A blocking call has run when it returns; the others are only prepared.
 * It needs no lock, since a program orders a communicator's collectives, and a sequel touches nothing that changes.
 */
final class Dispatcher {
    /** Blocking calls share tag 0, non-blocking ones count up to this, and persistent ones count above it. */
    private static final int TAGS_PER_MODE = (1 << 30) - 1;

    private final Context context;
    private final Arguments check;
    private final PlanCache plans;
    private final @Nullable BoardCollectives board;
    final @Nullable CallChecks checks;
    private final @Nullable Tracer tracer;
    private int nonblockingCalls;
    private int persistentCalls;

    Dispatcher(Membership membership, Arguments check, Planner planner) {
        context = membership.context();
        this.check = check;
        tracer = context.engine().tracer;
        plans = new PlanCache(membership, planner);
        Checks on = Checks.ofCollectives(context);
        checks = on == null ? null : new CallChecks(on, context, check);
        Board shared = membership.board();
        board = shared == null ? null : new BoardCollectives(context, check, shared);
    }

    Execution move(
            Mode mode,
            Collective collective,
            BufView<?> in,
            BufView<?> out,
            int root,
            long bytes,
            boolean inPlace,
            @Nullable Extents inputBlocks,
            @Nullable Extents outputBlocks) {
        if (checks != null && mode != Mode.SEQUEL) {
            checks.move(mode, collective, in, out, root, bytes, inputBlocks, outputBlocks);
        }
        PlanCache.Plan plan = mode == Mode.SEQUEL
                ? plans.make(collective, root, bytes, 1, inPlace, true, true, inputBlocks, outputBlocks)
                : plans.get(collective, root, bytes, 1, inPlace, true, true, inputBlocks, outputBlocks);
        return issue(mode, plan, in, out, null);
    }

    /** For a call that was planned elsewhere. */
    Execution follow(Mode mode, String name, PlanCache.Plan plan, BufView<?> in, BufView<?> out) {
        if (checks != null) {
            checks.kindOnly(name);
        }
        return issue(mode, plan, in, out, null);
    }

    Execution combine(
            Mode mode,
            Collective collective,
            BufView<?> in,
            BufView<?> out,
            Op<?> op,
            int root,
            long count,
            boolean inPlace,
            @Nullable Extents inputBlocks) {
        Reduction reduction = Reduction.of(op, in.type());
        if (reduction == null) {
            throw check.error(ErrorClass.OP, collective.label(), op + " is not defined on " + in.type() + " elements");
        }
        int elementBytes = reduction.elementBytes();
        long operands = elementBytes == in.type().size() ? count : operands(collective, count, in, elementBytes);
        Extents blocks = inputBlocks;
        if (inputBlocks != null && elementBytes != in.type().size()) {
            long[] counts = new long[context.size()];
            for (int member = 0; member < counts.length; member++) {
                counts[member] = operands(collective, inputBlocks.count(member), in, elementBytes);
            }
            blocks = Extents.packed(counts);
        }
        if (checks != null) {
            checks.combine(mode, collective, in, out, op, root, count, inputBlocks);
        }
        PlanCache.Plan plan = plans.get(
                collective,
                root,
                operands,
                elementBytes,
                inPlace,
                reduction.commutative(),
                reduction.repeatable(),
                blocks,
                null);
        return issue(mode, plan, in, out, plan.schedule().repeatsReductions() ? reduction.withOneNan() : reduction);
    }

    /** Converts a count of the buffer's elements to the operator's, so that ranks plan alike whatever their layouts. */
    private long operands(Collective collective, long count, BufView<?> in, int operandBytes) {
        long bytes = count * in.type().size();
        if (bytes % operandBytes != 0) {
            throw check.error(
                    ErrorClass.COUNT,
                    collective.label(),
                    count + " " + in.type() + " elements are no whole number of operands of " + operandBytes
                            + " bytes");
        }
        return bytes / operandBytes;
    }

    private Execution issue(
            Mode mode, PlanCache.Plan plan, BufView<?> in, BufView<?> out, @Nullable Reduction reduction) {
        if (out.base() instanceof Packer && plan.writes() && plan.call().outputBlocks() == null) {
            check.target(plan.call().collective().label(), out); // blocks have been checked, without their gaps
        }
        if (mode != Mode.BLOCKING) {
            return prepare(mode, plan, in, out, reduction);
        }
        if (tracer != null && tracer.wants()) {
            return issueTraced(tracer, plan, in, out, reduction);
        }
        Call call = plan.call();
        String name = call.collective().label();
        check.open(name);
        boolean confinedInput = check.isConfined(name, in.base(), false);
        if (check.isConfined(name, out.base(), plan.writes())) {
            runStaged(plan, in, out, reduction);
        } else if (confinedInput) {
            issue(mode, plan, Staging.copyOf(in), out, reduction);
        } else if (board != null && plan.onBoard()) {
            board.run(call, plan.signature(), in.base(), in.offset(), out.base(), out.offset(), reduction);
        } else {
            plan.execution().bind(in.base(), in.offset(), out.base(), out.offset(), reduction);
            plan.execution().runBlocking();
        }
        return plan.execution();
    }

    private Execution issueTraced(
            Tracer by, PlanCache.Plan plan, BufView<?> in, BufView<?> out, @Nullable Reduction reduction) {
        Caller caller = by.begin(plan.execution());
        Execution done = null;
        try {
            done = issue(Mode.BLOCKING, plan, in, out, reduction);
            return done;
        } finally {
            by.end(caller, done != null);
        }
    }

    private void runStaged(PlanCache.Plan plan, BufView<?> in, BufView<?> out, @Nullable Reduction reduction) {
        BufView<?> staged = Staging.copyOf(out);
        BufView<?> stagedInput = plan.call().inPlace() && in.bytes() <= out.bytes()
                ? new BufView<>(staged.base(), in.offset() - out.offset(), in.bytes(), in.type())
                : Staging.copyOf(in);
        issue(Mode.BLOCKING, plan, stagedInput, staged, reduction);
        if (plan.writes()) {
            Staging.copy(staged, out);
        }
    }

    private Execution prepare(
            Mode mode, PlanCache.Plan plan, BufView<?> in, BufView<?> out, @Nullable Reduction reduction) {
        Execution execution = plan.execution();
        if (mode != Mode.SEQUEL) {
            String name = plan.call().collective().label();
            check.open(name);
            check.shared(name, in.base(), false);
            check.shared(name, out.base(), plan.writes());
            execution = new Execution(context, plan.call(), plan.schedule());
            execution.setTag(nextTag(mode));
        }
        execution.bind(in.base(), in.offset(), out.base(), out.offset(), reduction);
        return execution;
    }

    int nextTag(Mode mode) {
        return mode == Mode.PERSISTENT
                ? 1 + TAGS_PER_MODE + Math.floorMod(persistentCalls++, TAGS_PER_MODE)
                : 1 + Math.floorMod(nonblockingCalls++, TAGS_PER_MODE);
    }
}
