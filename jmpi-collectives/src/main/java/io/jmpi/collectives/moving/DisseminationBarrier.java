package io.jmpi.collectives.moving;

import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Schedule;
import io.jmpi.core.schedule.Slice;

/** Cost: α lg p. In round k each rank signals the rank 2^k ahead, so word from every rank reaches every other. */
final class DisseminationBarrier {
    private DisseminationBarrier() {}

    static Schedule plan(Call call) {
        Schedule.Builder schedule = new Schedule.Builder();
        for (int distance = 1; distance < call.size(); distance *= 2) {
            schedule.send((call.rank() + distance) % call.size(), Slice.EMPTY);
            schedule.await(schedule.receive(Math.floorMod(call.rank() - distance, call.size()), Slice.EMPTY));
        }
        return schedule.build("dissemination");
    }
}
