package io.jmpi.collectives.moving;

import io.jmpi.collectives.shape.Team;
import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Schedule;
import io.jmpi.core.schedule.Slice;

/**
 * Cost: (p - 1)(α + nβ). Each rank passes on to the next the block that it has just received. The ring visits each host
 * once.
 */
final class RingAllgather {
    private RingAllgather() {}

    static Schedule plan(Call call) {
        Schedule.Builder schedule = new Schedule.Builder();
        Team ring = Team.hostByHost(call);
        int[] receives = new int[ring.size() - 1];
        for (int round = 0; round < receives.length; round++) {
            receives[round] = schedule.receive(ring.ahead(-1), call.outputBlock(ring.ahead(-1 - round)));
        }
        Slice own = Slice.input(0, call.count());
        if (ring.size() > 1) {
            schedule.send(ring.ahead(1), own);
        }
        if (!call.inPlace()) {
            schedule.copy(own, call.outputBlock(call.rank()));
        }
        for (int round = 1; round < receives.length; round++) {
            schedule.await(receives[round - 1]);
            schedule.send(ring.ahead(1), call.outputBlock(ring.ahead(-round)));
        }
        return schedule.build("ring");
    }
}
