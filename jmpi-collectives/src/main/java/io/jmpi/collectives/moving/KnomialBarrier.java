package io.jmpi.collectives.moving;

import io.jmpi.collectives.Tuning;
import io.jmpi.collectives.shape.KnomialTree;
import io.jmpi.collectives.shape.Team;
import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Schedule;
import io.jmpi.core.schedule.Slice;

/**
 * Cost: at most 2α (k - 1) log_k p, with only 2 (p - 1) messages in all. Arrivals travel up a k-nomial tree, and the
 * release travels down it.
 */
final class KnomialBarrier {
    private KnomialBarrier() {}

    static Schedule plan(Call call, Tuning tuning) {
        Schedule.Builder schedule = new Schedule.Builder();
        KnomialTree tree = new KnomialTree(Team.all(call), tuning.radix());
        arrive(schedule, tree);
        KnomialBcast.spread(schedule, tree, Slice.EMPTY);
        return schedule.build("k-nomial");
    }

    /** The root gets past these steps only once the whole tree has reached them. */
    static void arrive(Schedule.Builder schedule, KnomialTree tree) {
        for (int child : tree.children()) {
            schedule.receive(child, Slice.EMPTY);
        }
        schedule.awaitAll();
        if (!tree.isRoot()) {
            schedule.send(tree.parent(), Slice.EMPTY);
        }
    }
}
