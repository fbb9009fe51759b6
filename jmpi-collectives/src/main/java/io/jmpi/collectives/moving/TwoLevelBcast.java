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
 * Cost: (α + nβ) lg h on the network, which carries the data to each host once, and then a broadcast within
 * each host, on its board or else in a k-nomial tree.
 */
final class TwoLevelBcast {
    private TwoLevelBcast() {}

    static Schedule plan(Call call, Tuning tuning) {
        Schedule.Builder schedule = new Schedule.Builder();
        Slice data = Slice.output(0, call.count());
        Team host = Team.host(call);
        if (host.isRoot()) {
            BinomialBcast.spread(schedule, Team.leaders(call), data);
        }
        spreadInHost(schedule, call, tuning, data);
        return schedule.build("two-level");
    }

    /** From the host's leader. */
    static void spreadInHost(Schedule.Builder schedule, Call call, Tuning tuning, Slice data) {
        if (SharedAlgorithm.servesHost(call) && SharedAlgorithm.pays(call, data.count())) {
            new TieredRounds(schedule, call, tuning).broadcast(data);
        } else {
            KnomialBcast.spread(schedule, new KnomialTree(Team.host(call), tuning.radix()), data);
        }
    }
}
