package io.jmpi.collectives.reducing;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Schedule;
import io.jmpi.core.schedule.Slice;
import java.util.List;

/**
 * A reduce-scatter at a cost of α lg p + (p - 1)(nβ + nγ), for any p (Träff, arXiv 2410.14234). A rank holds partial results for the blocks
 * from its own onwards, round the ring. In each round it keeps the nearer half, rounded up, and sends the rest to the
 * first rank beyond. Blocks that wrap round the end of the buffer go as a second message, which saves rotating the
 * data.
 *
 * <p>A partial result covers ranks that are not consecutive, so the operator must commute.
 */
final class Circulant {
    private Circulant() {}

    static void reduceScatter(Draft draft) {
        Call call = draft.call;
        if (!call.commutative()) {
            throw new MpiException(
                    ErrorClass.OP,
                    "the circulant reduce-scatter needs a commutative operator; set jmpi.collective.reduce-scatter to"
                            + " another algorithm");
        }
        reduceBlocks(draft, call.size() > 2 ? draft.workspace() : Slice.EMPTY, draft.output());
    }

    /**
     * Cost: 2α lg p + (2nβ + nγ)(p - 1) / p. The finished pieces retrace the rounds. An operator that does not commute is left to
     * {@link RabenseifnerAllreduce}.
     */
    static void allreduce(Draft draft) {
        Call call = draft.call;
        if (!call.commutative()) {
            RabenseifnerAllreduce.plan(draft);
            return;
        }
        Slice output = draft.output();
        reduceBlocks(draft, output, Draft.within(output, draft.block(call.rank())));
        spread(draft, call.size());
    }

    private static void reduceBlocks(Draft draft, Slice workspace, Slice result) {
        Call call = draft.call;
        Schedule.Builder steps = draft.steps;
        Slice partial = draft.input();
        for (int held = call.size(); held > 1; held = Math.ceilDiv(held, 2)) {
            int kept = Math.ceilDiv(held, 2);
            int moved = held - kept;
            for (Slice range : ranges(draft, call.rank(), moved)) {
                Slice into = kept == 1 ? result : Draft.within(workspace, range);
                steps.receiveReduce(draft.ahead(-kept), Draft.within(partial, range), into, true);
            }
            for (Slice range : ranges(draft, draft.ahead(kept), moved)) {
                steps.send(draft.ahead(kept), Draft.within(partial, range));
            }
            if (moved < kept) {
                Slice untouched = draft.block(draft.ahead(moved));
                steps.copy(Draft.within(partial, untouched), Draft.within(workspace, untouched));
            }
            steps.awaitAll();
            partial = workspace;
        }
        if (call.size() == 1) {
            steps.copy(draft.input(), result);
        }
    }

    /** Gets this many finished pieces into OUTPUT, from the rank's own onwards. */
    private static void spread(Draft draft, int held) {
        if (held == 1) {
            return;
        }
        int kept = Math.ceilDiv(held, 2);
        spread(draft, kept);
        for (Slice range : ranges(draft, draft.ahead(kept), held - kept)) {
            draft.steps.receive(draft.ahead(kept), Draft.within(draft.output(), range));
        }
        for (Slice range : ranges(draft, draft.call.rank(), held - kept)) {
            draft.steps.send(draft.ahead(-kept), Draft.within(draft.output(), range));
        }
        draft.steps.awaitAll();
    }

    /** The one or two ranges of INPUT that hold this many blocks, from the first onwards. */
    private static List<Slice> ranges(Draft draft, int first, int blocks) {
        int size = draft.call.size();
        int last = first + blocks - 1;
        return last < size
                ? List.of(range(draft, first, last))
                : List.of(range(draft, first, size - 1), range(draft, 0, last - size));
    }

    private static Slice range(Draft draft, int first, int last) {
        long start = draft.block(first).offset();
        Slice end = draft.block(last);
        return Slice.input(start, end.offset() + end.count() - start);
    }
}
