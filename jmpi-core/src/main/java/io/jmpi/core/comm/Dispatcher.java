package io.jmpi.core.comm;

import io.jmpi.ErrorClass;
import io.jmpi.Op;
import io.jmpi.core.operation.CallLog;
import io.jmpi.core.operation.CallSignature;
import io.jmpi.core.operation.Context;
import io.jmpi.core.operation.Execution;
import io.jmpi.core.progress.Health;
import io.jmpi.core.protocol.MessageTypes;
import io.jmpi.core.reduce.Reduction;
import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Collective;
import io.jmpi.core.schedule.Extents;
import io.jmpi.core.schedule.Planner;
import io.jmpi.core.shm.Board;
import io.jmpi.datatype.Packer;
import io.jmpi.spi.BufView;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds the plan for a checked collective call. A blocking call has run when it returns; the others are only prepared.
 * One thread at a time has entered the communicator's {@link CallLog}, and a sequel touches nothing that changes.
 */
final class Dispatcher {
    /** No call has it, so a closing barrier cannot meet one, and is none itself. */
    private static final int CLOSING_TAG = -3;

    private final Context context;
    private final Health health;
    private final Arguments check;
    private final PlanCache plans;
    final @Nullable BoardCollectives board;

    Dispatcher(Membership membership, Arguments check, Planner planner) {
        context = membership.context();
        this.check = check;
        health = context.engine.health;
        var _ = context.calls();

        plans = new PlanCache(membership, planner);

        Board shared = membership.board();
        board = shared == null ? null : new BoardCollectives(context, check, shared);
    }

    /** Not so for the context of an intercommunicator, which addresses one group only. */
    boolean covers(Context other) {
        return other.equals(context);
    }

    /** Under {@link #exclusively}, for a call whose ranks can compare only its name. */
    void agreeOnKind(String name) {
        context.gateway.agree(context, CallTerms.kindOnly(name));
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
        if (mode == Mode.SEQUEL) {
            PlanCache.Plan plan =
                    plans.make(collective, root, bytes, 1, inPlace, true, true, inputBlocks, outputBlocks);
            return sign(plan.execution(), mode, plan, in, out, null, null, null);
        }
        CallTerms terms = new CallTerms(
                mode,
                collective.label(),
                root,
                null,
                CallTerms.typeOf(in),
                bytes,
                inputBlocks,
                CallTerms.typeOf(out),
                bytes,
                outputBlocks);
        CallLog log = context.enterCollective(terms.name());
        try {
            agree(terms);
            PlanCache.Plan plan = plans.get(collective, root, bytes, 1, inPlace, true, true, inputBlocks, outputBlocks);
            Execution execution = issue(mode, plan, in, out, null, null, terms, log);
            log.leave();
            return execution;
        } catch (RuntimeException e) {
            log.leave();
            throw e;
        } catch (Error e) {
            health.fatal = e;
            throw e;
        }
    }

    /** For a call that is planned elsewhere. It must {@linkplain CallLog#add add} itself before it sends. */
    <R extends @Nullable Object> R exclusively(String name, Function<CallLog, R> call) {
        CallLog log = context.enterCollective(name);
        try {
            R result = call.apply(log);
            log.leave();
            return result;
        } catch (RuntimeException e) {
            log.leave();
            throw e;
        } catch (Error e) {
            health.fatal = e;
            throw e;
        }
    }

    Execution follow(Mode mode, String name, Supplier<PlanCache.Plan> plan, BufView<?> in, BufView<?> out) {
        return exclusively(name, log -> {
            agreeOnKind(name);
            return issue(mode, plan.get(), in, out, null, null, null, log);
        });
    }

    /** A barrier that is prepared, and that stands outside the order of the communicator's calls. */
    Execution closingBarrier() {
        Execution barrier = plans.make(Collective.BARRIER, 0, 0, 1, false, true, true, null, null)
                .execution();
        barrier.identify(CLOSING_TAG, 0);
        return barrier;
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
        CallTerms terms = new CallTerms(
                mode,
                collective.label(),
                root,
                op,
                CallTerms.typeOf(in),
                count * in.type().size(),
                inputBlocks,
                CallTerms.typeOf(out),
                out.bytes(),
                null);
        CallLog log = context.enterCollective(terms.name());
        try {
            agree(terms);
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
            Reduction applied = plan.schedule().repeatsReductions() ? reduction.withOneNan() : reduction;
            Execution execution = issue(mode, plan, in, out, op, applied, terms, log);
            log.leave();
            return execution;
        } catch (RuntimeException e) {
            log.leave();
            throw e;
        } catch (Error e) {
            health.fatal = e;
            throw e;
        }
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

    private void agree(CallTerms terms) {
        check.open(terms.name());
        context.gateway.agree(context, terms);
    }

    /** A call without {@code terms} stays off the board. */
    private Execution issue(
            Mode mode,
            PlanCache.Plan plan,
            BufView<?> in,
            BufView<?> out,
            @Nullable Op<?> op,
            @Nullable Reduction reduction,
            @Nullable CallTerms terms,
            CallLog log) {
        String name = plan.call().collective().label();
        check.open(name);
        if (out.base() instanceof Packer && plan.writes() && plan.call().outputBlocks() == null) {
            check.target(name, out); // blocks have been checked, without their gaps
        }
        if (mode != Mode.BLOCKING) {
            check.shared(name, in.base(), false);
            check.shared(name, out.base(), plan.writes());
            return sign(new Execution(context, plan.call(), plan.schedule()), mode, plan, in, out, op, reduction, log);
        }

        boolean confinedInput = check.isConfined(name, in.base(), false);
        if (check.isConfined(name, out.base(), plan.writes())) {
            runStaged(plan, in, out, op, reduction, terms, log);
        } else if (confinedInput) {
            issue(mode, plan, Staging.copyOf(in), out, op, reduction, terms, log);
        } else if (board != null && terms != null && plan.onBoard()) {
            board.run(plan, terms, reduction, in, out);
        } else {
            sign(plan.execution(), mode, plan, in, out, op, reduction, log).runBlocking();
        }
        return plan.execution();
    }

    /** Counts the call, unless it is a sequel, and gives the execution its buffers and its signature. */
    private Execution sign(
            Execution execution,
            Mode mode,
            PlanCache.Plan plan,
            BufView<?> in,
            BufView<?> out,
            @Nullable Op<?> op,
            @Nullable Reduction reduction,
            @Nullable CallLog log) {
        Call call = plan.call();
        int inputType = op == null ? CallSignature.type(in.type()) : CallSignature.operands(in.type(), op);
        int outputType = op == null ? CallSignature.type(out.type()) : inputType;
        long word = plan.wordOf(mode, op, inputType == MessageTypes.BYTES ? outputType : inputType);
        // A broadcast has one buffer, which is input only at the root.
        boolean contributes =
                in.bytes() > 0 && !(call.collective() == Collective.BCAST && call.inPlace() && plan.writes());
        execution.identify(
                log == null ? 0 : log.add(word, plan.amount(), mode == Mode.PERSISTENT),
                CallSignature.shorten(word, plan.amount()));
        execution.setTypes(
                contributes ? inputType : MessageTypes.BYTES, outputType, call.collective() != Collective.ALLTOALLV);
        execution.bind(in.base(), in.offset(), out.base(), out.offset(), reduction);
        return execution;
    }

    private void runStaged(
            PlanCache.Plan plan,
            BufView<?> in,
            BufView<?> out,
            @Nullable Op<?> op,
            @Nullable Reduction reduction,
            @Nullable CallTerms terms,
            CallLog log) {
        BufView<?> staged = Staging.copyOf(out);
        BufView<?> stagedInput = plan.call().inPlace() && in.bytes() <= out.bytes()
                ? new BufView<>(staged.base(), in.offset() - out.offset(), in.bytes(), in.type())
                : Staging.copyOf(in);
        issue(Mode.BLOCKING, plan, stagedInput, staged, op, reduction, terms, log);
        if (plan.writes()) {
            Staging.copy(staged, out);
        }
    }
}
