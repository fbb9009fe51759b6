package io.jmpi.collectives.reducing;

import io.jmpi.core.schedule.Slice;

/**
 * Cost: (α + nβ + nγ)(lg m + lg h), for h hosts of m ranks. One binomial tree runs on each host and one among the
 * {@link Levels leaders}, so each host but the root's sends one message over the network.
 */
final class TwoLevelReduce {
    private TwoLevelReduce() {}

    static void plan(Draft draft) {
        Levels levels = Levels.of(draft.call);
        Slice partial = new OrderedTree(draft, levels.local(), levels.leader(), 2).reduce(draft.input());
        if (draft.call.rank() == levels.leader()) {
            TreeReduce.plan(draft, levels.leaders(), partial, 2);
        }
    }
}
