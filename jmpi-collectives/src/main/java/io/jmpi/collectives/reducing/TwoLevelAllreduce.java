package io.jmpi.collectives.reducing;

import io.jmpi.collectives.Tuning;
import io.jmpi.collectives.shared.TieredRounds;
import io.jmpi.core.schedule.Slice;

/**
 * Cost: (2α + 2nβ + nγ) lg m for hosts of m ranks, and one allreduce among the hosts. Each host reduces to its
 * {@link Levels leader}, which alone uses the network, and then broadcasts the result.
 */
final class TwoLevelAllreduce {
    /** From here on, the bytes that halving saves on a network are worth twice the rounds. */
    private static final long LONG_BYTES = 64 << 10;

    private TwoLevelAllreduce() {}

    static void plan(Draft draft, Tuning tuning) {
        Levels levels = Levels.of(draft.call);
        Slice partial = levels.reduceLocally(draft, tuning);
        if (draft.call.rank() == levels.leader()) {
            if (draft.call.bytes() >= LONG_BYTES) {
                RabenseifnerAllreduce.plan(draft, levels.leaders(), partial);
            } else {
                RecursiveDoublingAllreduce.plan(draft, levels.leaders(), partial);
            }
        }
        if (levels.isOnBoard(draft.call)) {
            new TieredRounds(draft.steps, draft.call, tuning).broadcast(draft.output());
        } else {
            new OrderedTree(draft, levels.local(), levels.leader(), 2).broadcast();
        }
    }
}
