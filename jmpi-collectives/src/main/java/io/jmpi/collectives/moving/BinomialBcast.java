package io.jmpi.collectives.moving;

import io.jmpi.collectives.shape.KnomialTree;
import io.jmpi.collectives.shape.Team;
import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Schedule;
import io.jmpi.core.schedule.Slice;

/** Cost: (α + nβ) lg p. The number of ranks that hold the data doubles in each round. */
final class BinomialBcast {
    private BinomialBcast() {}

    static Schedule plan(Call call) {
        Schedule.Builder schedule = new Schedule.Builder();
        spread(schedule, Team.all(call), Slice.output(0, call.count()));
        return schedule.build("binomial");
    }

    static void spread(Schedule.Builder schedule, Team team, Slice data) {
        KnomialBcast.spread(schedule, new KnomialTree(team, 2), data);
    }
}
