package io.jmpi.collectives.moving;

import io.jmpi.collectives.Tuning;
import io.jmpi.collectives.shape.KnomialTree;
import io.jmpi.collectives.shape.Team;
import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Schedule;
import io.jmpi.core.schedule.Slice;

/**
 * Cost: α lg h on the network, and a k-nomial barrier within each host. A host's ranks report to its leader, which
 * releases them after a dissemination barrier among the leaders.
 */
final class TwoLevelBarrier {
    private TwoLevelBarrier() {}

    static Schedule plan(Call call, Tuning tuning) {
        Schedule.Builder schedule = new Schedule.Builder();
        KnomialTree local = new KnomialTree(Team.host(call), tuning.radix());
        KnomialBarrier.arrive(schedule, local);
        if (local.isRoot()) {
            DisseminationBarrier.synchronize(schedule, Team.leaders(call));
        }
        KnomialBcast.spread(schedule, local, Slice.EMPTY);
        return schedule.build("two-level");
    }
}
