package io.jmpi.collectives.reducing;

import io.jmpi.collectives.Tuning;
import io.jmpi.collectives.shared.SharedAlgorithm;
import io.jmpi.collectives.shared.TieredRounds;
import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Hosts;
import io.jmpi.core.schedule.Slice;
import java.util.Arrays;

/**
 * One rank's view of a two-level reduction. Each host's ranks form a team, led by the root or else by the lowest. If
 * the operator does not commute, only consecutive ranks can combine, so each run of them on a host is a team of its
 * own.
 *
 * @param leader the rank that acts for the local team
 */
record Levels(Members local, int leader, Members leaders) {
    static Levels of(Call call) {
        return call.commutative() ? byHost(call) : byRun(call);
    }

    /** Whether the local team works on its board. Only a whole host can. */
    boolean isOnBoard(Call call) {
        Hosts hosts = call.hosts();
        return SharedAlgorithm.servesHost(call) && local.size() == hosts.ranksOn(hosts.hostOf(call.rank())).length;
    }

    /** Combines the local team's data, and returns where the leader has the result. */
    Slice reduceLocally(Draft draft, Tuning tuning) {
        if (!isOnBoard(draft.call)) {
            return new OrderedTree(draft, local, leader, 2).reduce(draft.input());
        }
        Slice partial = draft.call.rank() == leader ? draft.workspace() : Slice.EMPTY;
        new TieredRounds(draft.steps, draft.call, tuning).reduce(draft.input(), partial);
        return partial;
    }

    private static Levels byHost(Call call) {
        Hosts hosts = call.hosts();
        int[] leaders = new int[hosts.count()];
        for (int host = 0; host < leaders.length; host++) {
            leaders[host] = hosts.ranksOn(host)[0];
        }
        leaders[hosts.hostOf(call.root())] = call.root();
        int home = hosts.hostOf(call.rank());
        int leader = leaders[home];
        Arrays.sort(leaders);
        return new Levels(Members.of(hosts.ranksOn(home)), leader, Members.of(leaders));
    }

    private static Levels byRun(Call call) {
        Hosts hosts = call.hosts();
        int[] leaders = new int[call.size()];
        int runs = 0;
        Members local = Members.all(call);
        int leader = 0;
        for (int first = 0, end = 1; first < call.size(); end++) {
            if (end < call.size() && hosts.hostOf(end) == hosts.hostOf(first)) {
                continue;
            }
            leaders[runs] = first <= call.root() && call.root() < end ? call.root() : first;
            if (first <= call.rank() && call.rank() < end) {
                local = Members.range(first, end - first);
                leader = leaders[runs];
            }
            runs++;
            first = end;
        }
        return new Levels(local, leader, Members.of(Arrays.copyOf(leaders, runs)));
    }
}
