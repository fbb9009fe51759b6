package io.jmpi.collectives.reducing;

import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Schedule;
import io.jmpi.core.schedule.Slice;
import java.util.ArrayDeque;
import java.util.Deque;

/**
 * Cost: 2α lg p + (2nβ + nγ) (p - 1) / p. Neighbours in a {@link Hypercube} halve their range in each round until each
 * holds a finished piece, then retrace their steps to gather the pieces. Nearest neighbours go first, which keeps rank
 * order, and one rank computes each element, so all get the same bits.
 */
final class RabenseifnerAllreduce {
    private static final String NAME = "rabenseifner";

    private record Round(int partner, Slice kept, Slice given) {}

    private RabenseifnerAllreduce() {}

    static Schedule plan(Call call) {
        Schedule.Builder schedule = new Schedule.Builder();
        Hypercube cube = new Hypercube(call);
        if (cube.sitsOut()) {
            cube.delegate(schedule);
            return schedule.build(NAME);
        }
        Slice scratch = schedule.scratch(cube.isPaired() ? call.count() : Math.ceilDiv(call.count(), 2));
        Slice partial = cube.enter(schedule, scratch);

        Deque<Round> rounds = new ArrayDeque<>();
        Slice range = Slice.output(0, call.count());
        for (int bit = 1; bit < cube.corners(); bit *= 2) {
            int partner = cube.partner(bit);
            Slice low = range.part(0, range.count() / 2);
            Slice high = range.part(low.count(), range.count() - low.count());
            Round round = call.rank() < partner ? new Round(partner, low, high) : new Round(partner, high, low);
            rounds.push(round);
            range = round.kept();

            Slice incoming = scratch.part(0, range.count());
            schedule.receive(partner, incoming);
            schedule.send(
                    partner, partial.part(round.given().offset(), round.given().count()));
            schedule.awaitAll();
            cube.combine(schedule, partner, partial.part(range.offset(), range.count()), incoming, range);
            partial = Slice.output(0, call.count());
        }

        for (Round round : rounds) {
            int receive = schedule.receive(round.partner(), round.given());
            schedule.send(round.partner(), round.kept());
            schedule.await(receive);
        }
        cube.leave(schedule);
        return schedule.build(NAME);
    }
}
