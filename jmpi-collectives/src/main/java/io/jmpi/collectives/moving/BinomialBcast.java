package io.jmpi.collectives.moving;

import io.jmpi.collectives.shape.BinomialTree;
import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Schedule;
import io.jmpi.core.schedule.Slice;

/** Cost: (α + nβ) lg p. The number of ranks that hold the data doubles in each round. */
final class BinomialBcast {
    private BinomialBcast() {}

    static Schedule plan(Call call) {
        Schedule.Builder schedule = new Schedule.Builder();
        BinomialTree tree = BinomialTree.of(call, call.root());
        Slice data = Slice.output(0, call.count());
        if (!tree.isRoot()) {
            schedule.await(schedule.receive(tree.parent(), data));
        }
        for (int distance = tree.farthestChild(); distance > 0; distance /= 2) {
            schedule.send(tree.rankAt(distance), data);
        }
        return schedule.build("binomial");
    }
}
