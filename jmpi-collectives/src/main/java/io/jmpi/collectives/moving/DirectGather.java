package io.jmpi.collectives.moving;

import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Schedule;
import io.jmpi.core.schedule.Slice;

/** Cost: (p - 1)(α + nβ) at the root. Every block goes straight to its place, with no temporary memory. */
final class DirectGather {
    private DirectGather() {}

    static Schedule plan(Call call) {
        Schedule.Builder schedule = new Schedule.Builder();
        long count = call.count();
        if (call.rank() != call.root()) {
            schedule.send(call.root(), Slice.input(0, count));
        } else {
            for (int distance = 1; distance < call.size(); distance++) {
                int peer = (call.root() + distance) % call.size();
                schedule.receive(peer, Slice.output(peer * count, count));
            }
            if (!call.inPlace()) {
                schedule.copy(Slice.input(0, count), Slice.output(call.root() * count, count));
            }
        }
        return schedule.build("direct");
    }
}
