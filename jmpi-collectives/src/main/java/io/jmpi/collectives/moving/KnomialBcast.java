package io.jmpi.collectives.moving;

import io.jmpi.collectives.Tuning;
import io.jmpi.collectives.shape.KnomialTree;
import io.jmpi.collectives.shape.Team;
import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Schedule;
import io.jmpi.core.schedule.Slice;

/**
 * Cost: (α + (k - 1) nβ) log_k p, where a rank can start k - 1 messages at once. The number of ranks that hold the data
 * grows k-fold in each round.
 */
final class KnomialBcast {
    private KnomialBcast() {}

    static Schedule plan(Call call, Tuning tuning) {
        Schedule.Builder schedule = new Schedule.Builder();
        spread(schedule, new KnomialTree(Team.all(call), tuning.radix()), Slice.output(0, call.count()));
        return schedule.build("k-nomial");
    }

    /** Serves the farthest child first, since the deepest subtrees are the far ones. */
    static void spread(Schedule.Builder schedule, KnomialTree tree, Slice data) {
        if (!tree.isRoot()) {
            schedule.await(schedule.receive(tree.parent(), data));
        }
        int[] children = tree.children();
        for (int i = children.length - 1; i >= 0; i--) {
            schedule.send(children[i], data);
        }
    }
}
