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
    private static final int ROUNDS_IN_FLIGHT = 4;

    private PairwiseAlltoall() {}

    static Schedule plan(Call call) {
        Schedule.Builder schedule = new Schedule.Builder();
        Slice[] outgoing = DirectAlltoall.outgoing(schedule, call);
        for (int round = 1; round < call.size(); round += ROUNDS_IN_FLIGHT) {
            if (round > 1) {
                schedule.awaitAll();
            }
            DirectAlltoall.exchange(schedule, call, round, Math.min(round + ROUNDS_IN_FLIGHT, call.size()), outgoing);
        }
        DirectAlltoall.keepOwnBlock(schedule, call);
        return schedule.build("pairwise");
    }
}
