package io.jmpi.collectives.moving;

import io.jmpi.collectives.shape.Team;
import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Schedule;
import io.jmpi.core.schedule.Slice;

/** Cost: (p - 1) α, in one round. Every rank signals every other. */
final class DirectBarrier {
    private DirectBarrier() {}

    static Schedule plan(Call call) {
        Schedule.Builder schedule = new Schedule.Builder();
        Team team = Team.all(call);
        for (int distance = 1; distance < team.size(); distance++) {
            schedule.receive(team.ahead(-distance), Slice.EMPTY);
        }
        for (int distance = 1; distance < team.size(); distance++) {
            schedule.send(team.ahead(distance), Slice.EMPTY);
        }
        return schedule.build("direct");
    }
}
