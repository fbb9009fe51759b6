package io.jmpi.collectives.moving;

import io.jmpi.collectives.shape.Split;
import io.jmpi.collectives.shape.Team;
import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Schedule;
import io.jmpi.core.schedule.Slice;

/**
 * Cost: (α + pnβ / 2) lg p, with twice as many bytes copied, and 2pn of temporary memory. A block that must go d ranks ahead hops
 * 2^k ahead in round k if that bit of d is set, in one message with all others that do.
 */
final class BruckAlltoall {
    private BruckAlltoall() {}

    static Schedule plan(Call call) {
        Schedule.Builder schedule = new Schedule.Builder();
        Team team = Team.all(call);
        int size = call.size();
        int rank = call.rank();
        int above = size - 1 - rank;
        long count = call.count();
        Split input = new Split(Slice.input(0, size * count), size);
        Split byDistance = new Split(schedule.scratch(size * count), size);
        schedule.copy(input.range(rank + 1, above), byDistance.range(1, above));
        schedule.copy(input.range(0, rank), byDistance.range(above + 1, rank));
        Slice outgoing = schedule.scratch(size / 2 * count);
        Slice incoming = schedule.scratch(size / 2 * count);
        for (int bit = 1; bit < size; bit *= 2) {
            // The distances with this bit set are whole runs of that length, and perhaps a shorter one at the end.
            int runs = size / (2 * bit);
            int rest = Math.max(0, size % (2 * bit) - bit);
            long run = bit * count;
            Slice first = byDistance.range(bit, runs > 0 ? bit : 0);
            Slice last = byDistance.range(size - rest, rest);
            long packed = runs * run + last.count();
            schedule.receive(team.ahead(-bit), incoming.part(0, packed));
            schedule.copy(first, outgoing.part(0, first.count()), runs, 2 * run, run);
            schedule.copy(last, outgoing.part(runs * run, last.count()));
            schedule.send(team.ahead(bit), outgoing.part(0, packed));
            schedule.awaitAll();
            schedule.copy(incoming.part(0, first.count()), first, runs, run, 2 * run);
            schedule.copy(incoming.part(runs * run, last.count()), last);
        }
        // The block at distance d has come from the rank d behind.
        if (rank > 0) {
            schedule.copy(byDistance.part(1), call.outputBlock(rank - 1), rank, count, -count);
        }
        if (above > 0) {
            schedule.copy(byDistance.part(rank + 1), call.outputBlock(size - 1), above, count, -count);
        }
        if (!call.inPlace()) {
            schedule.copy(call.inputBlock(rank), call.outputBlock(rank));
        }
        return schedule.build("bruck");
    }
}
