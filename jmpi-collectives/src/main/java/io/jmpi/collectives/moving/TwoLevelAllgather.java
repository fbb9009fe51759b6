package io.jmpi.collectives.moving;

import io.jmpi.collectives.Tuning;
import io.jmpi.collectives.shape.Team;
import io.jmpi.collectives.shared.FlatRounds;
import io.jmpi.collectives.shared.SharedAlgorithm;
import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Hosts;
import io.jmpi.core.schedule.Schedule;
import io.jmpi.core.schedule.Slice;

/**
 * Cost: α lg h + pnβ (h - 1) / h on the network, which carries each block to each host once. A leader gathers its
 * host's blocks, swaps with the other leaders as in {@link BruckAllgather}, and broadcasts all pn bytes within its
 * host.
 */
final class TwoLevelAllgather {
    private TwoLevelAllgather() {}

    static Schedule plan(Call call, Tuning tuning) {
        Schedule.Builder schedule = new Schedule.Builder();
        Hosts hosts = call.hosts();
        int[] owners = new int[call.size()];
        int[] hostStarts = new int[hosts.count() + 1];
        for (int step = 0; step < hosts.count(); step++) {
            int[] ranks = hosts.ranksOn((hosts.hostOf(call.rank()) + step) % hosts.count());
            System.arraycopy(ranks, 0, owners, hostStarts[step], ranks.length);
            hostStarts[step + 1] = hostStarts[step] + ranks.length;
        }
        Lineup blocks = new Lineup(schedule, call, owners);

        Team host = Team.host(call);
        if (SharedAlgorithm.servesHost(call)
                && SharedAlgorithm.pays(call, blocks.whole().count() / call.size())) {
            Slice[] places = new Slice[host.size()];
            for (int position = 0; position < places.length; position++) {
                places[position] = blocks.range(position, 1);
            }
            new FlatRounds(schedule, call, tuning).gatherInHost(places);
        } else if (host.isRoot()) {
            for (int position = 1; position < host.size(); position++) {
                schedule.receive(host.rankAt(position), blocks.range(position, 1));
            }
        } else {
            schedule.await(schedule.send(host.rankAt(0), Slice.input(0, call.count())));
        }
        if (host.isRoot()) {
            blocks.enter(0);
            schedule.awaitAll();
            swap(schedule, Team.leaders(call), blocks, hostStarts);
        }
        TwoLevelBcast.spreadInHost(schedule, call, tuning, blocks.whole());
        blocks.unpack();
        return schedule.build("two-level");
    }

    /** The blocks of the host that is i ahead start at place {@code hostStarts[i]}. */
    private static void swap(Schedule.Builder schedule, Team leaders, Lineup blocks, int[] hostStarts) {
        for (int distance = 1; distance < leaders.size(); distance *= 2) {
            int hosts = Math.min(distance, leaders.size() - distance);
            int first = hostStarts[distance];
            Slice incoming = blocks.range(first, hostStarts[distance + hosts] - first);
            int receive = schedule.receive(leaders.ahead(distance), incoming);
            schedule.send(leaders.ahead(-distance), blocks.range(0, hostStarts[hosts]));
            schedule.await(receive);
        }
    }
}
