package io.jmpi.collectives.reducing;

import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Schedule;
import io.jmpi.core.schedule.Slice;

/** Cost: (α + nβ + nγ) lg p. In each round, neighbours in a {@link Hypercube} swap and combine all that they have. */
final class RecursiveDoublingAllreduce {
    private static final String NAME = "recursive-doubling";

    private RecursiveDoublingAllreduce() {}

    static Schedule plan(Call call) {
        Schedule.Builder schedule = new Schedule.Builder();
        Hypercube cube = new Hypercube(call);
        if (cube.sitsOut()) {
            cube.delegate(schedule);
            return schedule.build(NAME);
        }
        Slice output = Slice.output(0, call.count());
        Slice incoming = schedule.scratch(call.count());
        Slice partial = cube.enter(schedule, incoming);
        for (int bit = 1; bit < cube.corners(); bit *= 2) {
            int partner = cube.partner(bit);
            schedule.send(partner, partial);
            schedule.receive(partner, incoming);
            schedule.awaitAll();
            cube.combine(schedule, partner, partial, incoming, output);
            partial = output;
        }
        cube.leave(schedule);
        return schedule.build(NAME);
    }
}
