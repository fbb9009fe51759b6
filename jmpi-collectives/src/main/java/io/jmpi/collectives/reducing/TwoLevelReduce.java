package io.jmpi.collectives.reducing;

import io.jmpi.collectives.Tuning;
import io.jmpi.core.schedule.Slice;

/**
 * Cost: (α + nβ + nγ)(lg m + lg h), for h hosts of m ranks. Each host reduces on its board or else in a binomial tree, and one runs among the
 * {@link Levels leaders}, so each host but the root's sends one message over the network.
 */
final class TwoLevelReduce {
    private TwoLevelReduce() {}

    static void plan(Draft draft, Tuning tuning) {
        Levels levels = Levels.of(draft.call);
        Slice partial = levels.reduceLocally(draft, tuning);
        if (draft.call.rank() == levels.leader()) {
            TreeReduce.plan(draft, levels.leaders(), partial, 2);
        }
    }
}
