package io.jmpi.collectives.reducing;

import io.jmpi.collectives.Tuning;
import io.jmpi.collectives.shared.SharedAlgorithm;
import io.jmpi.collectives.shared.TieredRounds;
import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Hosts;
import io.jmpi.core.schedule.Slice;

/**
 * One rank's view of a two-level reduction. Each host's ranks form a team, led by the root or else by the lowest. If
 * the operator does not commute, only consecutive ranks can combine, so each run of them on a host is a team of its
 * own.
 *
 * @param leader the rank that acts for the local team
 */
record Levels(Members local, int leader, Members leaders) {
    static Levels of(Call call) {
        Members leaders = call.commutative() ? Members.hostLeaders(call) : Members.runLeaders(call);
        Members local = call.commutative() ? Members.host(call) : Members.run(call);
        return new Levels(local, leaders.rank(leaders.member(call.rank())), leaders);
    }

    /** Whether the local team works on its board. Only a whole host can. */
    boolean isOnBoard(Call call) {
        Hosts hosts = call.hosts();
        return SharedAlgorithm.servesHost(call) && local.size() == hosts.sizeOf(hosts.hostOf(call.rank()));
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
}
