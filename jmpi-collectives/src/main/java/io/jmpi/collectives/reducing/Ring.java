package io.jmpi.collectives.reducing;

import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Collective;
import io.jmpi.core.schedule.Schedule;
import io.jmpi.core.schedule.Slice;

/**
 * The phase in which each rank's block starts at the next rank and goes once round the ring, taking up every operand.
 *
 * <p>That leaves rank order where it wraps from the last rank to the first. So if the operator does not commute, the
 * higher ranks' result travels on unchanged from there, beside that of the lower ranks, and the block's owner joins the
 * two.
 */
final class Ring {
    private final Draft draft;
    private final boolean isAllreduce;
    private final long longestBlock;

    /** Each is two blocks long, since a round fills one half while it sends the other. */
    private final Slice partials;

    private final Slice carried;

    Ring(Draft draft) {
        this.draft = draft;
        Call call = draft.call;
        isAllreduce = call.collective() == Collective.ALLREDUCE;
        long longest = 0;
        for (int owner = 0; owner < call.size(); owner++) {
            longest = Math.max(longest, draft.block(owner).count());
        }
        longestBlock = longest;
        partials = draft.steps.scratch(isAllreduce || call.size() <= 2 ? 0 : 2 * longest);
        carried = draft.steps.scratch(call.commutative() ? 0 : 2 * longest);
    }

    /** Leaves this rank's finished block in OUTPUT. */
    void reduceBlocks() {
        Call call = draft.call;
        Schedule.Builder steps = draft.steps;
        Slice outgoing = draft.block(draft.ahead(-1));
        Slice outgoingHigh = null;
        for (int round = 0; round < call.size() - 1; round++) {
            int owner = draft.ahead(-2 - round);
            Slice partial = draft.block(owner);
            Slice high = null;
            if (!call.commutative() && call.rank() <= owner && owner < call.size() - 1) {
                high = half(carried, round, owner);
                steps.receive(draft.ahead(-1), high);
            }
            if (high == null || call.rank() > 0) {
                partial = destination(round, owner);
                steps.receiveReduce(draft.ahead(-1), draft.block(owner), partial, true);
            }
            if (outgoingHigh != null) {
                steps.send(draft.ahead(1), outgoingHigh);
            }
            steps.send(draft.ahead(1), outgoing);
            steps.awaitAll();
            outgoing = partial;
            outgoingHigh = high;
        }

        Slice result = destination(call.size() - 2, call.rank());
        if (outgoingHigh == null) {
            steps.copy(outgoing, result);
        } else {
            steps.reduce(outgoing, outgoingHigh, result);
        }
    }

    private Slice destination(int round, int owner) {
        if (isAllreduce) {
            return Draft.within(draft.output(), draft.block(owner));
        }
        return owner == draft.call.rank() ? draft.output() : half(partials, round, owner);
    }

    private Slice half(Slice buffer, int round, int owner) {
        return buffer.part(round % 2 * longestBlock, draft.block(owner).count());
    }
}
