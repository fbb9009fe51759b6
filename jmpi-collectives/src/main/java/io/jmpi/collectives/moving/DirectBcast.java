package io.jmpi.collectives.moving;

import io.jmpi.collectives.shape.Team;
import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Schedule;
import io.jmpi.core.schedule.Slice;

/** Cost: (p - 1)(α + nβ) at the root, in one round; in shared memory the receivers copy side by side. */
final class DirectBcast {
    private DirectBcast() {}

    static Schedule plan(Call call) {
        Schedule.Builder schedule = new Schedule.Builder();
        Team team = Team.all(call);
        Slice data = Slice.output(0, call.count());
        if (team.isRoot()) {
            for (int position = 1; position < team.size(); position++) {
                schedule.send(team.rankAt(position), data);
            }
        } else {
            schedule.receive(call.root(), data);
        }
        return schedule.build("direct");
    }
}
