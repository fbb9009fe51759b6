package io.jmpi.collectives.moving;

import io.jmpi.collectives.shape.KnomialTree;
import io.jmpi.collectives.shape.Team;
import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Schedule;
import io.jmpi.core.schedule.Slice;

/** Cost: (α + nβ) lg p. The number of ranks that hold the data doubles in each round. */
final class BinomialBcast {
    /** From here on children are served in turn: side by side they would share the link, and delay the deepest subtree. */
    private static final long LONG_BYTES = 256 << 10;

    private BinomialBcast() {}

    static Schedule plan(Call call) {
        Schedule.Builder schedule = new Schedule.Builder();
        spread(schedule, Team.all(call), Slice.output(0, call.count()));
        return schedule.build("binomial");
    }

    static void spread(Schedule.Builder schedule, Team team, Slice data) {
        KnomialTree tree = new KnomialTree(team, 2);
        if (data.count() < LONG_BYTES) {
            KnomialBcast.spread(schedule, tree, data);
            return;
        }
        if (!tree.isRoot()) {
            schedule.await(schedule.receive(tree.parent(), data));
        }
        int[] children = tree.children();
        for (int i = children.length - 1; i >= 0; i--) {
            schedule.await(schedule.send(children[i], data));
        }
    }
}
