package io.jmpi.collectives.moving;

import io.jmpi.collectives.shape.Team;
import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Schedule;
import io.jmpi.core.schedule.Slice;

/** Cost: α lg p. In round k each rank signals the rank 2^k ahead, so word from every rank reaches every other. */
final class DisseminationBarrier {
    private DisseminationBarrier() {}

    static Schedule plan(Call call) {
        Schedule.Builder schedule = new Schedule.Builder();
        synchronize(schedule, Team.all(call));
        return schedule.build("dissemination");
    }

    static void synchronize(Schedule.Builder schedule, Team team) {
        for (int distance = 1; distance < team.size(); distance *= 2) {
            int signal = schedule.receive(team.ahead(-distance), Slice.EMPTY);
            schedule.send(team.ahead(distance), Slice.EMPTY);
            schedule.await(signal);
        }
    }
}
