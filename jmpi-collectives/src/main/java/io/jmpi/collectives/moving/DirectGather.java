package io.jmpi.collectives.moving;

import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Schedule;
import io.jmpi.core.schedule.Slice;

/** Cost: (p - 1)(α + nβ) at the root. Every block, even or not, goes straight to its place. */
final class DirectGather {
    private DirectGather() {}

    static Schedule plan(Call call) {
        Schedule.Builder schedule = new Schedule.Builder();
        Slice own = Slice.input(0, call.count());
        if (call.rank() != call.root()) {
            schedule.send(call.root(), own);
        } else {
            for (int distance = 1; distance < call.size(); distance++) {
                int peer = (call.root() + distance) % call.size();
                schedule.receive(peer, call.outputBlock(peer));
            }
            if (!call.inPlace()) {
                schedule.copy(own, call.outputBlock(call.root()));
            }
        }
        return schedule.build("direct");
    }
}
