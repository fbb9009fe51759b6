package io.jmpi.collectives.moving;

import io.jmpi.collectives.shape.Split;
import io.jmpi.collectives.shape.Team;
import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Schedule;
import io.jmpi.core.schedule.Slice;

/**
 * Cost: (α + pnβ / 2) lg p, with as many bytes copied and in temporary memory. A block that must go d ranks ahead hops
 * 2^k ahead in round k if that bit of d is set, in one message with all others that do.
 */
final class BruckAlltoall {
    private BruckAlltoall() {}

    static Schedule plan(Call call) {
        Schedule.Builder schedule = new Schedule.Builder();
        Team team = Team.all(call);
        Slice[] byDistance = new Slice[team.size()];
        for (int distance = 1; distance < team.size(); distance++) {
            byDistance[distance] = call.inputBlock(team.ahead(distance));
        }
        Slice packing = schedule.scratch(team.size() / 2 * call.count());
        for (int bit = 1; bit < team.size(); bit *= 2) {
            int blocks = 0;
            for (int distance = bit; distance < team.size(); distance = (distance + 1) | bit) {
                blocks++;
            }
            Split incoming = new Split(schedule.scratch(blocks * call.count()), blocks);
            Split outgoing = new Split(packing.part(0, blocks * call.count()), blocks);
            schedule.receive(team.ahead(-bit), incoming.whole());
            int packed = 0;
            for (int distance = bit; distance < team.size(); distance = (distance + 1) | bit) {
                schedule.copy(byDistance[distance], outgoing.part(packed));
                byDistance[distance] = incoming.part(packed++);
            }
            schedule.send(team.ahead(bit), outgoing.whole());
            schedule.awaitAll();
        }
        for (int distance = 1; distance < team.size(); distance++) {
            schedule.copy(byDistance[distance], call.outputBlock(team.ahead(-distance)));
        }
        DirectAlltoall.keepOwnBlock(schedule, call);
        return schedule.build("bruck");
    }
}
