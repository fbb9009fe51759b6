package io.jmpi.collectives.reducing;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Schedule;
import io.jmpi.core.schedule.Slice;
import java.util.List;

/**
 * Cost: α lg p + (p - 1)(nβ + nγ), for any p (Träff, arXiv 2410.14234). A rank holds partial results for the blocks
 * from its own onwards, round the ring. In each round it keeps the nearer half, rounded up, and sends the rest to the
 * first rank beyond. Blocks that wrap round the end of the buffer go as a second message, which saves rotating the
 * data.
 *
 * <p>A partial result covers ranks that are not consecutive, so the operator must commute.
 */
final class CirculantReduceScatter {
    private CirculantReduceScatter() {}

    static void plan(Draft draft) {
        Call call = draft.call;
        if (!call.commutative()) {
            throw new MpiException(
                    ErrorClass.OP,
                    "the circulant reduce-scatter needs a commutative operator; set jmpi.collective.reduce-scatter to"
                            + " another algorithm");
        }
        Schedule.Builder steps = draft.steps;
        Slice workspace = call.size() > 2 ? draft.workspace() : Slice.EMPTY;
        Slice partial = draft.input();
        for (int held = call.size(); held > 1; held = Math.ceilDiv(held, 2)) {
            int kept = Math.ceilDiv(held, 2);
            int moved = held - kept;
            for (Slice range : ranges(call, call.rank(), moved)) {
                Slice into = kept == 1 ? draft.output() : Draft.within(workspace, range);
                steps.receiveReduce(draft.ahead(-kept), Draft.within(partial, range), into, true);
            }
            for (Slice range : ranges(call, draft.ahead(kept), moved)) {
                steps.send(draft.ahead(kept), Draft.within(partial, range));
            }
            if (moved < kept) {
                Slice untouched = call.inputBlock(draft.ahead(moved));
                steps.copy(Draft.within(partial, untouched), Draft.within(workspace, untouched));
            }
            steps.awaitAll();
            partial = workspace;
        }
        if (call.size() == 1) {
            steps.copy(draft.input(), draft.output());
        }
    }

    /** The one or two ranges of INPUT that hold this many blocks, from the first onwards. */
    private static List<Slice> ranges(Call call, int first, int blocks) {
        int last = first + blocks - 1;
        return last < call.size()
                ? List.of(range(call, first, last))
                : List.of(range(call, first, call.size() - 1), range(call, 0, last - call.size()));
    }

    private static Slice range(Call call, int first, int last) {
        long start = call.inputBlock(first).offset();
        Slice end = call.inputBlock(last);
        return Slice.input(start, end.offset() + end.count() - start);
    }
}
