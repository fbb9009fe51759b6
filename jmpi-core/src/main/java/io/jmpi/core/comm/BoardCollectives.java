package io.jmpi.core.comm;

import io.jmpi.Buf;
import io.jmpi.Op;
import io.jmpi.core.operation.CallLog;
import io.jmpi.core.operation.Context;
import io.jmpi.core.reduce.Reduction;
import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Collective;
import io.jmpi.core.shm.Board;
import io.jmpi.spi.BufView;
import org.jspecify.annotations.Nullable;

/**
 * Runs short blocking collectives on a {@link Board}: every rank posts, and reads what it needs from the others. That takes
 * one round, no lock, and no schedule. The latest calls are kept, and one that {@linkplain #repeat repeats} one of them needs
 * no checks and no plan, which in a job's first second take longer than all the rest.
 */
final class BoardCollectives {
    private static final int KEPT_CALLS = 8;

    private final Context context;
    private final Arguments check;
    private final BoardRounds rounds;

    /** Written by the thread that is in a collective. The calls are immutable, so others may read. */
    private final @Nullable BoardCall[] kept = new BoardCall[KEPT_CALLS];

    private @Nullable BoardCall last;
    private int nextToReplace;

    BoardCollectives(Context context, Arguments check, Board board) {
        this.context = context;
        this.check = check;
        rounds = new BoardRounds(context, board);
    }

    static boolean serves(Call call) {
        return call.bytes() <= Board.CAPACITY
                && switch (call.collective()) {
                    case BARRIER, BCAST, ALLREDUCE, ALLGATHER -> true;
                    default -> false;
                };
    }

    /** For a call that is checked and planned, and has entered the communicator's log. */
    void run(PlanCache.Plan plan, CallTerms terms, @Nullable Reduction reduction, BufView<?> in, BufView<?> out) {
        Call planned = plan.call();
        BoardCall call = find(planned.collective(), planned.inPlace(), terms.op(), planned.root(), in, out);
        if (call == null) {
            call = new BoardCall(rounds, plan, terms, reduction, in, out);
            kept[nextToReplace] = call;
            nextToReplace = (nextToReplace + 1) % KEPT_CALLS;
        }
        context.gateway.meet(call, in, out);
    }

    /** Runs a call that is like a kept one, on arrays, or else returns false having done nothing. Nothing is checked yet. */
    @SuppressWarnings("ReferenceEquality")
    boolean repeat(Collective collective, boolean inPlace, @Nullable Op<?> op, int root, Buf<?> data, Buf<?> result) {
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
            context.gateway.agree(context, call.terms);
            context.gateway.meet(call, in, out);
            log.leave();
            return true;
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
        for (BoardCall call : kept) {
            if (call == null || call.isLike(collective, inPlace, op, root, in, out)) {
                last = call;
                return call;
            }
        }
        return null;
    }
}
