package io.jmpi.collectives.moving;

import io.jmpi.collectives.Tuning;
import io.jmpi.collectives.shape.KnomialTree;
import io.jmpi.collectives.shape.Team;
import io.jmpi.collectives.shared.SharedAlgorithm;
import io.jmpi.collectives.shared.TieredRounds;
import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Schedule;
import io.jmpi.core.schedule.Slice;

/**
 * Cost: α lg h on the network. A host's ranks report to its leader, on their board or else in a k-nomial tree, and it
 * releases them after a dissemination barrier among the leaders.
 */
final class TwoLevelBarrier {
    private TwoLevelBarrier() {}

    static Schedule plan(Call call, Tuning tuning) {
        Schedule.Builder schedule = new Schedule.Builder();
        Team host = Team.host(call);
        if (SharedAlgorithm.servesHost(call)) {
            new TieredRounds(schedule, call, tuning).reduce(Slice.EMPTY, Slice.EMPTY);
        } else {
            KnomialBarrier.arrive(schedule, new KnomialTree(host, tuning.radix()));
        }
        if (host.isRoot()) {
            DisseminationBarrier.synchronize(schedule, Team.leaders(call));
        }
        TwoLevelBcast.spreadInHost(schedule, call, tuning, Slice.EMPTY);
        return schedule.build("two-level");
    }
}
