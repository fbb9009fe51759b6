package io.jmpi.collectives.moving;

import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Schedule;
import io.jmpi.core.schedule.Slice;

/** Cost: (p - 1)(α + nβ) at the root. Every block goes straight to its rank, with no temporary memory. */
final class DirectScatter {
    private DirectScatter() {}

    static Schedule plan(Call call) {
        Schedule.Builder schedule = new Schedule.Builder();
        long count = call.count();
        if (call.rank() != call.root()) {
            schedule.receive(call.root(), Slice.output(0, count));
        } else {
            for (int distance = 1; distance < call.size(); distance++) {
                int peer = (call.root() + distance) % call.size();
                schedule.send(peer, Slice.input(peer * count, count));
            }
            if (!call.inPlace()) {
                schedule.copy(Slice.input(call.root() * count, count), Slice.output(0, count));
            }
        }
        return schedule.build("direct");
    }
}
