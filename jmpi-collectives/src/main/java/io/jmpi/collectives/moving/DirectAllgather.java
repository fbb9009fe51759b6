package io.jmpi.collectives.moving;

import io.jmpi.collectives.shape.Team;
import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Schedule;
import io.jmpi.core.schedule.Slice;

/** Cost: (p - 1)(α + nβ), in one round. Every rank sends its block straight to every other. */
final class DirectAllgather {
    private DirectAllgather() {}

    static Schedule plan(Call call) {
        Schedule.Builder schedule = new Schedule.Builder();
        Team team = Team.all(call);
        Slice own = Slice.input(0, call.count());
        for (int distance = 1; distance < team.size(); distance++) {
            schedule.receive(team.ahead(-distance), call.outputBlock(team.ahead(-distance)));
        }
        for (int distance = 1; distance < team.size(); distance++) {
            schedule.send(team.ahead(distance), own);
        }
        if (!call.inPlace()) {
            schedule.copy(own, call.outputBlock(call.rank()));
        }
        return schedule.build("direct");
    }
}
