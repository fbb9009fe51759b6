package io.jmpi.collectives.moving;

import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Schedule;
import io.jmpi.core.schedule.Slice;

/** Cost: (p - 1)(α + nβ) at the root. Every block, even or not, goes straight to its rank. */
final class DirectScatter {
    private DirectScatter() {}

    static Schedule plan(Call call) {
        Schedule.Builder schedule = new Schedule.Builder();
        Slice own = Slice.output(0, call.count());
        if (call.rank() != call.root()) {
            schedule.receive(call.root(), own);
        } else {
            for (int distance = 1; distance < call.size(); distance++) {
                int peer = (call.root() + distance) % call.size();
                schedule.send(peer, call.inputBlock(peer));
            }
            if (!call.inPlace()) {
                schedule.copy(call.inputBlock(call.root()), own);
            }
        }
        return schedule.build("direct");
    }
}
