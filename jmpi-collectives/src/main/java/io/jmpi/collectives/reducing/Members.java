package io.jmpi.collectives.reducing;

import io.jmpi.collectives.shape.Team;
import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Hosts;

/**
 * The ranks that take part in one phase of an algorithm, numbered in ascending order. Only the leaders of hosts may leave that
 * order, where the root leads its host. The hosts' table serves all kinds, so that none holds an array.
 */
final class Members {
    private static final int CONSECUTIVE = 0;
    private static final int HOST = 1;
    private static final int HOST_LEADERS = 2;
    private static final int RUN_LEADERS = 3;

    private final Call call;
    private final int kind;

    /** A rank, or a place for the ranks of a host. */
    private final int first;

    private final int size;

    private Members(Call call, int kind, int first, int size) {
        this.call = call;
        this.kind = kind;
        this.first = first;
        this.size = size;
    }

    static Members all(Call call) {
        return new Members(call, CONSECUTIVE, 0, call.size());
    }

    /** The ranks on this rank's host. */
    static Members host(Call call) {
        Hosts hosts = call.hosts();
        int host = hosts.hostOf(call.rank());
        return new Members(call, HOST, hosts.firstPlaceOf(host), hosts.sizeOf(host));
    }

    /** The ranks in this rank's run. */
    static Members run(Call call) {
        Hosts hosts = call.hosts();
        int run = hosts.runOf(call.rank());
        return new Members(
                call, CONSECUTIVE, hosts.firstRankOf(run), hosts.firstRankOf(run + 1) - hosts.firstRankOf(run));
    }

    static Members hostLeaders(Call call) {
        return new Members(call, HOST_LEADERS, 0, call.hosts().count());
    }

    static Members runLeaders(Call call) {
        return new Members(call, RUN_LEADERS, 0, call.hosts().runs());
    }

    int size() {
        return size;
    }

    int rank(int member) {
        Hosts hosts = call.hosts();
        return switch (kind) {
            case CONSECUTIVE -> first + member;
            case HOST -> hosts.rankAt(first + member);
            case HOST_LEADERS -> Team.leaderOf(call, member);
            default -> hosts.runOf(call.root()) == member ? call.root() : hosts.firstRankOf(member);
        };
    }

    /** The rank must be a member, or be led by one. */
    int member(int rank) {
        Hosts hosts = call.hosts();
        return switch (kind) {
            case CONSECUTIVE -> rank - first;
            case HOST -> hosts.placeOf(rank) - first;
            case HOST_LEADERS -> hosts.hostOf(rank);
            default -> hosts.runOf(rank);
        };
    }
}
