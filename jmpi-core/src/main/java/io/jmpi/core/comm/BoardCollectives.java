package io.jmpi.core.comm;

import io.jmpi.Buf;
import io.jmpi.Op;
import io.jmpi.core.operation.BoardRunner;
import io.jmpi.core.operation.CallLog;
import io.jmpi.core.operation.Context;
import io.jmpi.core.reduce.Reduction;
import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Collective;
import io.jmpi.spi.BufView;
import org.jspecify.annotations.Nullable;

/**
 * Runs the blocking collectives that are one program on the board, with no lock and no operation. The latest calls are kept, and
 * one that {@linkplain #repeat repeats} one of them needs no checks and no plan, which take longer than all the rest.
 */
final class BoardCollectives {
    private static final int WAYS = 4;
    private static final int FEWEST_KEPT = 32;

    private final Context context;
    private final Arguments check;
    private final BoardRunner runner;

    /** Written by the thread that is in a collective. The calls are immutable, so others may read. */
    private final @Nullable BoardCall[] kept;

    private @Nullable BoardCall last;

    BoardCollectives(Arguments check, BoardRunner runner) {
        this.check = check;
        this.runner = runner;
        context = runner.context;
        // A program may go round all roots.
        kept = new BoardCall[Math.max(FEWEST_KEPT, 8 * Integer.highestOneBit(runner.board.size()))];
    }

    /** Whether no non-blocking call still needs the board. */
    boolean isFree() {
        return !runner.queue.isBusy();
    }

    /** For a call that is checked and planned, and has entered the communicator's log. */
    void run(PlanCache.Plan plan, CallTerms terms, @Nullable Reduction reduction, BufView<?> in, BufView<?> out) {
        Call planned = plan.call();
        boolean even = planned.inputBlocks() == null && planned.outputBlocks() == null;
        BoardCall call =
                even ? find(planned.collective(), planned.inPlace(), terms.op(), planned.root(), in, out) : null;
        if (call == null || !call.program.equals(plan.onlyProgram())) { // a tuned job changes a call's plan
            call = new BoardCall(runner, plan, terms, reduction, in, out);
            if (even) {
                int set = setOf(planned.collective(), planned.root(), in);
                System.arraycopy(kept, set, kept, set + 1, WAYS - 1);
                kept[set] = call;
                last = call;
            }
        }
        context.gateway.meet(call, in, out);
    }

    /** Runs a call that is like a kept one, on arrays, or else returns false having done nothing. Nothing is checked yet. */
    @SuppressWarnings("ReferenceEquality")
    boolean repeat(
            Collective collective,
            boolean inPlace,
            @Nullable Op<?> op,
            int root,
            @Nullable Buf<?> data,
            @Nullable Buf<?> result) {
        if (!(data instanceof BufView<?> in && result instanceof BufView<?> out)) {
            return false;
        }
        BoardCall call = find(collective, inPlace, op, root, in, out);
        if (call == null || !call.onArrays || (!inPlace && in.bytes() > 0 && in.base() == out.base())) {
            return false;
        }
        String name = call.terms.name();
        check.open(name);
        CallLog log = context.enterCollective(name);
        try {
            boolean free = isFree();
            if (free) {
                context.gateway.agree(context, call.terms);
                context.gateway.meet(call, in, out);
            }
            log.leave();
            return free;
        } catch (RuntimeException e) {
            log.leave();
            throw e;
        } catch (Error e) {
            context.engine.health.fatal = e;
            throw e;
        }
    }

    private @Nullable BoardCall find(
            Collective collective, boolean inPlace, @Nullable Op<?> op, int root, BufView<?> in, BufView<?> out) {
        BoardCall likely = last;
        return likely != null && likely.isLike(collective, inPlace, op, root, in, out)
                ? likely
                : search(collective, inPlace, op, root, in, out);
    }

    private @Nullable BoardCall search(
            Collective collective, boolean inPlace, @Nullable Op<?> op, int root, BufView<?> in, BufView<?> out) {
        for (int way = 0, set = setOf(collective, root, in); way < WAYS; way++) {
            BoardCall call = kept[set + way];
            if (call == null || call.isLike(collective, inPlace, op, root, in, out)) {
                last = call;
                return call;
            }
        }
        return null;
    }

    @SuppressWarnings("EnumOrdinal") // only for a hash
    private int setOf(Collective collective, int root, BufView<?> in) {
        int spread = (int) (((in.bytes() * 31 + collective.ordinal()) * 0x9E37_79B9_7F4A_7C15L) >>> 40);
        return WAYS * (spread + root) & (kept.length - 1);
    }
}
