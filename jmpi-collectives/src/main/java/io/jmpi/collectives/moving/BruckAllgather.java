package io.jmpi.collectives.moving;

import io.jmpi.collectives.shape.Team;
import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Schedule;

/**
 * Cost: α lg p + (p - 1) nβ, and a copy of pn bytes. In round k each rank sends the blocks that it has to the rank 2^k
 * behind, on any number of ranks.
 */
final class BruckAllgather {
    private BruckAllgather() {}

    static Schedule plan(Call call) {
        Schedule.Builder schedule = new Schedule.Builder();
        Team team = Team.all(call);
        Lineup blocks = Lineup.startingAt(schedule, call, call.rank());
        blocks.enter(0);
        for (int distance = 1; distance < team.size(); distance *= 2) {
            int count = Math.min(distance, team.size() - distance);
            int receive = schedule.receive(team.ahead(distance), blocks.range(distance, count));
            schedule.send(team.ahead(-distance), blocks.range(0, count));
            schedule.await(receive);
        }
        blocks.unpack();
        return schedule.build("bruck");
    }
}
