package io.jmpi.collectives.moving;

import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Schedule;
import io.jmpi.core.schedule.Slice;

/**
 * Cost: (p - 1)(α + nβ) in one round, and in place a copy of (p - 1) n bytes. Every block, even or not, goes straight
 * to its place.
 */
final class DirectAlltoall {
    private DirectAlltoall() {}

    static Schedule plan(Call call) {
        Schedule.Builder schedule = new Schedule.Builder();
        exchange(schedule, call, 1, call.size(), outgoing(schedule, call));
        keepOwnBlock(schedule, call);
        return schedule.build("direct");
    }

    /** The blocks to send, by rank. In place they are copies, since a peer's block may land before this one leaves. */
    static Slice[] outgoing(Schedule.Builder schedule, Call call) {
        Slice[] outgoing = new Slice[call.size()];
        for (int peer = 0; peer < call.size(); peer++) {
            outgoing[peer] = call.inputBlock(peer);
            if (call.inPlace() && peer != call.rank()) {
                Slice saved = schedule.scratch(outgoing[peer].count());
                schedule.copy(outgoing[peer], saved);
                outgoing[peer] = saved;
            }
        }
        return outgoing;
    }

    /** Starts the transfers from the ranks at a range of distances behind, and to those ahead. */
    static void exchange(Schedule.Builder schedule, Call call, int nearest, int end, Slice[] outgoing) {
        for (int distance = nearest; distance < end; distance++) {
            int source = Math.floorMod(call.rank() - distance, call.size());
            schedule.receive(source, call.outputBlock(source));
        }
        for (int distance = nearest; distance < end; distance++) {
            int target = (call.rank() + distance) % call.size();
            schedule.send(target, outgoing[target]);
        }
    }

    static void keepOwnBlock(Schedule.Builder schedule, Call call) {
        if (!call.inPlace()) {
            schedule.copy(call.inputBlock(call.rank()), call.outputBlock(call.rank()));
        }
    }
}
