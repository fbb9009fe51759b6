package io.jmpi.collectives.moving;

import io.jmpi.collectives.Tuning;
import io.jmpi.collectives.shape.KnomialTree;
import io.jmpi.collectives.shape.Team;
import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Schedule;
import io.jmpi.core.schedule.Slice;

/**
 * Cost: (α + nβ) lg h on the network, which carries the data to each host once, and then a k-nomial broadcast within
 * each host.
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
        KnomialBcast.spread(schedule, new KnomialTree(host, tuning.radix()), data);
        return schedule.build("two-level");
    }
}
