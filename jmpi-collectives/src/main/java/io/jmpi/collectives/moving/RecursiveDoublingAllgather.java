package io.jmpi.collectives.moving;

import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Schedule;
import io.jmpi.core.schedule.Slice;

/**
 * Cost: α lg p + (p - 1) nβ. In each round, neighbours in a hypercube swap all that they have. Unless p is a power of
 * two, the first ranks pair up and the even one of each pair acts for both, which costs 2α + pnβ more.
 */
final class RecursiveDoublingAllgather {
    private RecursiveDoublingAllgather() {}

    static Schedule plan(Call call) {
        Schedule.Builder schedule = new Schedule.Builder();
        int rank = call.rank();
        int corners = Integer.highestOneBit(call.size());
        int pairs = call.size() - corners;
        boolean paired = rank < 2 * pairs;
        Lineup blocks = Lineup.startingAt(schedule, call, 0);
        if (paired && rank % 2 == 1) {
            schedule.await(schedule.send(rank - 1, Slice.input(0, call.count())));
            schedule.await(schedule.receive(rank - 1, blocks.whole()));
        } else {
            blocks.enter(rank);
            if (paired) {
                schedule.await(schedule.receive(rank + 1, blocks.range(rank + 1, 1)));
            }
            int corner = paired ? rank / 2 : rank - pairs;
            for (int bit = 1; bit < corners; bit *= 2) {
                int partner = rankAt(corner ^ bit, pairs);
                int receive = schedule.receive(partner, held(blocks, corner ^ bit, bit, pairs));
                schedule.send(partner, held(blocks, corner, bit, pairs));
                schedule.await(receive);
            }
            if (paired) {
                schedule.send(rank + 1, blocks.whole());
            }
        }
        blocks.unpack();
        return schedule.build("recursive-doubling");
    }

    /** What a corner has before the round for that bit. */
    private static Slice held(Lineup blocks, int corner, int bit, int pairs) {
        int first = rankAt(corner & -bit, pairs);
        return blocks.range(first, rankAt((corner & -bit) + bit, pairs) - first);
    }

    private static int rankAt(int corner, int pairs) {
        return corner + Math.min(corner, pairs);
    }
}
