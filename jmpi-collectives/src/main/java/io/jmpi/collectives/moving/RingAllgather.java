package io.jmpi.collectives.moving;

import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Schedule;
import io.jmpi.core.schedule.Slice;

/** Cost: (p - 1)(α + nβ). Each rank passes on to the next the block that it has just received. */
final class RingAllgather {
    private RingAllgather() {}

    static Schedule plan(Call call) {
        Schedule.Builder schedule = new Schedule.Builder();
        int next = (call.rank() + 1) % call.size();
        int previous = Math.floorMod(call.rank() - 1, call.size());
        if (!call.inPlace()) {
            schedule.copy(Slice.input(0, call.count()), blockBehind(call, 0));
        }
        for (int round = 0; round < call.size() - 1; round++) {
            schedule.send(next, blockBehind(call, round));
            schedule.await(schedule.receive(previous, blockBehind(call, round + 1)));
        }
        return schedule.build("ring");
    }

    private static Slice blockBehind(Call call, int distance) {
        return Slice.output(Math.floorMod(call.rank() - distance, call.size()) * call.count(), call.count());
    }
}
