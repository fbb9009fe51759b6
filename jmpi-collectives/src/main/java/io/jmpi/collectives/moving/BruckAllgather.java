package io.jmpi.collectives.moving;

import io.jmpi.collectives.shape.Team;
import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Extents;
import io.jmpi.core.schedule.Schedule;

/**
 * Cost: α lg p + (p - 1) nβ. In round k each rank sends the blocks that it has to the rank 2^k behind, on any number of ranks.
 * Short data is lined up from the rank's own block, which costs a copy of pn bytes. Long data stays in the order of the ranks, and
 * blocks that wrap round the end go as a second message.
 */
final class BruckAllgather {
    /** Of all blocks. From here on the copy costs more than the further messages. */
    private static final long LONG_BYTES = 64 << 10;

    private BruckAllgather() {}

    static Schedule plan(Call call) {
        Schedule.Builder schedule = new Schedule.Builder();
        Team team = Team.all(call);
        int size = team.size();
        Extents uneven = call.outputBlocks();
        boolean isLong = (uneven == null ? size * call.count() : uneven.total()) * call.elementBytes() >= LONG_BYTES;
        int own = isLong ? call.rank() : 0;
        Lineup blocks = Lineup.startingAt(schedule, call, call.rank() - own);
        blocks.enter(own);
        for (int distance = 1; distance < size; distance *= 2) {
            int count = Math.min(distance, size - distance);
            int first = (own + distance) % size;
            int source = team.ahead(distance);
            int head = schedule.receive(source, blocks.range(first, Math.min(count, size - first)));
            int tail = first + count > size ? schedule.receive(source, blocks.range(0, first + count - size)) : head;
            schedule.send(team.ahead(-distance), blocks.range(own, Math.min(count, size - own)));
            if (own + count > size) {
                schedule.send(team.ahead(-distance), blocks.range(0, own + count - size));
            }
            schedule.await(head);
            if (tail != head) {
                schedule.await(tail);
            }
        }
        blocks.unpack();
        return schedule.build("bruck");
    }
}
