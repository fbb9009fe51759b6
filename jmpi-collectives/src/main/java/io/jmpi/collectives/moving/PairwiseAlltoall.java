package io.jmpi.collectives.moving;

import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Schedule;
import io.jmpi.core.schedule.Slice;

/**
 * Cost: (p - 1)(α + nβ), and in place a copy of (p - 1) n bytes. In round k each rank sends to the rank k ahead and
 * receives from the rank k behind, so no rank is everyone's target at once.
 */
final class PairwiseAlltoall {
    /** Rounds overlap to hide latency, but not so many that receivers drown in unexpected messages. */
    private static final int ROUNDS_IN_FLIGHT = 16;

    private PairwiseAlltoall() {}

    static Schedule plan(Call call) {
        Schedule.Builder schedule = new Schedule.Builder();
        long count = call.count();
        Slice[] outgoing = new Slice[call.size()];
        for (int peer = 0; peer < call.size(); peer++) {
            outgoing[peer] = Slice.input(peer * count, count);
            if (call.inPlace() && peer != call.rank()) {
                Slice saved = schedule.scratch(count);
                schedule.copy(outgoing[peer], saved);
                outgoing[peer] = saved;
            }
        }
        for (int round = 1; round < call.size(); round++) {
            int target = (call.rank() + round) % call.size();
            int source = Math.floorMod(call.rank() - round, call.size());
            schedule.receive(source, Slice.output(source * count, count));
            schedule.send(target, outgoing[target]);
            if (round % ROUNDS_IN_FLIGHT == 0) {
                schedule.awaitAll();
            }
        }
        if (!call.inPlace()) {
            schedule.copy(outgoing[call.rank()], Slice.output(call.rank() * count, count));
        }
        return schedule.build("pairwise");
    }
}
