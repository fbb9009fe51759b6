package io.jmpi.core.comm;

import static io.jmpi.core.comm.CallTerms.typeOf;

import io.jmpi.ErrorClass;
import io.jmpi.Op;
import io.jmpi.core.operation.BoardRunner;
import io.jmpi.core.operation.CallLog;
import io.jmpi.core.operation.CallSignature;
import io.jmpi.core.operation.Context;
import io.jmpi.core.operation.Execution;
import io.jmpi.core.protocol.MessageTypes;
import io.jmpi.core.reduce.Reduction;
import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Collective;
import io.jmpi.core.schedule.Extents;
import io.jmpi.core.tuning.Tuner;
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
    private final Arguments check;
    private final PlanCache plans;
    private final @Nullable BoardRunner runner;
    private final @Nullable TunedPlans tuned;
    final @Nullable BoardCollectives board;

    Dispatcher(Membership membership, Arguments check, PlanCache plans, @Nullable Tuner tuner) {
        context = membership.context();
        this.check = check;
        this.plans = plans;
        runner = membership.board();
        board = runner == null ? null : new BoardCollectives(check, runner);
        tuned = tuner == null
                ? null
                : new TunedPlans(tuner, plans, membership.hosts().count() > 1, this, check);
    }

    /** Not so for the context of an intercommunicator, which addresses one group only. */
    boolean covers(Context other) {
        return other.equals(context);
    }

    /** Under {@link #exclusively}, for a call whose ranks can compare only its name. Nobody waits for that. */
    void agreeOnKind(String name) {
        context.gateway.agree(context, CallTerms.kindOnly(Mode.SEQUEL, name));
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
        CallTerms terms = new CallTerms(
                mode, collective.label(), root, null, typeOf(in), bytes, inputBlocks, typeOf(out), bytes, outputBlocks);
        if (mode == Mode.SEQUEL) {
            PlanCache.Plan plan = plans.make(collective, root, bytes, inPlace, inputBlocks, outputBlocks);
            return sign(plan.execution(), terms, plan, in, out, null);
        }
        return dispatch(terms, collective, bytes, inPlace, inputBlocks, in, out, null);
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
            context.engine.health.fatal = e;
            throw e;
        }
    }

    Execution follow(Mode mode, String name, Supplier<PlanCache.Plan> plan, BufView<?> in, BufView<?> out) {
        return exclusively(name, _ -> {
            agreeOnKind(name);
            return issue(CallTerms.kindOnly(mode, name), plan.get(), in, out, null);
        });
    }

    /** A barrier that is prepared, and that stands outside the order of the communicator's calls. */
    Execution closingBarrier() {
        Execution barrier =
                plans.make(Collective.BARRIER, 0, 0, false, null, null).execution();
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
        Reduction reduction = check.reduction(collective.label(), op, in, out);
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
        if (Widening.isNeeded(op, in)) {
            return combineAsFloats(mode, collective, in, out, op, root, operands, inPlace, blocks);
        }
        long bytes = count * in.type().size();
        CallTerms terms = new CallTerms(
                mode, collective.label(), root, op, typeOf(in), bytes, inputBlocks, typeOf(out), out.bytes(), null);
        return dispatch(terms, collective, operands, inPlace, blocks, in, out, reduction);
    }

    private Execution combineAsFloats(
            Mode mode,
            Collective collective,
            BufView<?> in,
            BufView<?> out,
            Op<?> op,
            int root,
            long count,
            boolean inPlace,
            @Nullable Extents blocks) {
        boolean writes = collective != Collective.EXSCAN || context.rank() > 0;
        return Widening.issue(
                check,
                mode,
                collective.label(),
                in,
                out,
                inPlace,
                writes,
                (wideIn, wideOut) -> combine(mode, collective, wideIn, wideOut, op, root, count, inPlace, blocks));
    }

    /** {@code count} and {@code inputBlocks} are in the units of a {@link Call}. */
    private Execution dispatch(
            CallTerms terms,
            Collective collective,
            long count,
            boolean inPlace,
            @Nullable Extents inputBlocks,
            BufView<?> in,
            BufView<?> out,
            @Nullable Reduction reduction) {
        CallLog log = context.enterCollective(terms.name());
        try {
            check.open(terms.name());
            context.gateway.agree(context, terms);
            PlanCache.Plan plan =
                    plans.get(collective, terms.root(), count, inPlace, reduction, inputBlocks, terms.outBlocks());
            if (tuned != null && terms.mode() != Mode.PERSISTENT) {
                plan = tuned.plansFor(plan.call(), terms.isBlocking())
                        .get(collective, terms.root(), count, inPlace, reduction, inputBlocks, terms.outBlocks());
            }
            boolean wantsBoard = terms.mode() == Mode.PERSISTENT
                    && plan.isOneProgram()
                    && plan.call().hosts().count() == 1;
            if (terms.mode() == Mode.PERSISTENT && plan.programs().length > 0) {
                plan = plans.make(plan.call().on(null)); // it may start out of the order of the communicator's calls
            }
            Reduction applied =
                    reduction != null && plan.schedule().repeatsReductions() ? reduction.withOneNan() : reduction;
            Execution execution = tuned != null && terms.isBlocking()
                    ? issueTimed(tuned, terms, plan, in, out, applied)
                    : issue(terms, plan, in, out, applied);
            execution.wantsBoard = wantsBoard;
            log.leave();
            return execution;
        } catch (RuntimeException e) {
            log.leave();
            throw e;
        } catch (Error e) {
            context.engine.health.fatal = e;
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

    private Execution issueTimed(
            TunedPlans timer,
            CallTerms terms,
            PlanCache.Plan plan,
            BufView<?> in,
            BufView<?> out,
            @Nullable Reduction reduction) {
        long earlier = context.calls().count();
        long start = System.nanoTime();
        try {
            return issue(terms, plan, in, out, reduction);
        } finally {
            if (context.calls().count() != earlier) {
                timer.count(System.nanoTime() - start);
            }
        }
    }

    /** For a call that has entered the communicator's log. */
    Execution issue(
            CallTerms terms, PlanCache.Plan plan, BufView<?> in, BufView<?> out, @Nullable Reduction reduction) {
        String name = plan.call().collective().label();
        if (out.base() instanceof Packer && plan.writes() && plan.call().outputBlocks() == null) {
            check.target(name, out); // blocks have been checked, without their gaps
        }
        if (!terms.isBlocking()) {
            check.shared(name, in.base(), false);
            check.shared(name, out.base(), plan.writes());
            return sign(
                    new Execution(context, plan.call(), plan.schedule(), runner, plan.programs()).reserveBoard(),
                    terms,
                    plan,
                    in,
                    out,
                    reduction);
        }
        boolean confinedInput = check.isConfined(name, in.base(), false);
        if (check.isConfined(name, out.base(), plan.writes())) {
            runStaged(terms, plan, in, out, reduction);
        } else if (confinedInput) {
            issue(terms, plan, Staging.copyOf(in), out, reduction);
        } else if (board != null && plan.isOneProgram() && board.isFree()) {
            board.run(plan, terms, reduction, in, out);
        } else {
            sign(plan.execution(), terms, plan, in, out, reduction).runBlocking();
        }
        return plan.execution();
    }

    /** Counts the call, unless it is a sequel, and gives the execution its buffers and its signature. */
    private Execution sign(
            Execution execution,
            CallTerms terms,
            PlanCache.Plan plan,
            BufView<?> in,
            BufView<?> out,
            @Nullable Reduction reduction) {
        Mode mode = terms.mode();
        Op<?> op = terms.op();
        Call call = plan.call();
        int inputType = op == null ? CallSignature.type(in.type()) : CallSignature.operands(in.type(), op);
        int outputType = op == null ? CallSignature.type(out.type()) : inputType;
        long word = plan.wordOf(mode, op, inputType == MessageTypes.BYTES ? outputType : inputType);
        execution.identify(
                mode == Mode.SEQUEL ? 0 : context.calls().add(word, plan.amount(), mode == Mode.PERSISTENT),
                CallSignature.shorten(word, plan.amount()));
        execution.setTypes(
                plan.contributes(in) ? inputType : MessageTypes.BYTES,
                outputType,
                call.collective() != Collective.ALLTOALLV);
        execution.bind(in.base(), in.offset(), out.base(), out.offset(), reduction);
        return execution;
    }

    private void runStaged(
            CallTerms terms, PlanCache.Plan plan, BufView<?> in, BufView<?> out, @Nullable Reduction reduction) {
        BufView<?> staged = Staging.copyOf(out);
        BufView<?> stagedInput = plan.call().inPlace() && in.bytes() <= out.bytes()
                ? new BufView<>(staged.base(), in.offset() - out.offset(), in.bytes(), in.type())
                : Staging.copyOf(in);
        issue(terms, plan, stagedInput, staged, reduction);
        if (plan.writes()) {
            Staging.copy(staged, out);
        }
    }
}
