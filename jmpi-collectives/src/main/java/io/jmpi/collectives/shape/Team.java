package io.jmpi.collectives.shape;

import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Hosts;

/**
 * Some ranks of a call, as one of them sees them. Their positions count on from the root at 0, round the members. Each
 * host has a leader: the call's root on its own host, and elsewhere the lowest rank.
 */
public final class Team {
    // How an index becomes a rank. The hosts' table serves all four, so that a team holds no array.
    private static final int ALL = 0;
    private static final int HOST = 1;
    private static final int LEADERS = 2;
    private static final int HOST_BY_HOST = 3;

    private final Call call;
    private final int kind;
    private final int size;
    private final int rootIndex;
    private final int position;

    private Team(Call call, int kind, int size, int rootIndex, int ownIndex) {
        this.call = call;
        this.kind = kind;
        this.size = size;
        this.rootIndex = rootIndex;
        position = Math.floorMod(ownIndex - rootIndex, size);
    }

    /** All ranks, starting at the call's root. */
    public static Team all(Call call) {
        return new Team(call, ALL, call.size(), call.root(), call.rank());
    }

    /** The ranks on this host, starting at its leader. */
    public static Team host(Call call) {
        Hosts hosts = call.hosts();
        int host = hosts.hostOf(call.rank());
        int first = hosts.firstPlaceOf(host);
        int leader = hosts.placeOf(leaderOf(call, host));
        return new Team(call, HOST, hosts.sizeOf(host), leader - first, hosts.placeOf(call.rank()) - first);
    }

    /** The leaders, in the order of their hosts, starting at the call's root. Only for a leader. */
    public static Team leaders(Call call) {
        Hosts hosts = call.hosts();
        return new Team(call, LEADERS, hosts.count(), hosts.hostOf(call.root()), hosts.hostOf(call.rank()));
    }

    /** All ranks, host after host, starting at the call's root. */
    public static Team hostByHost(Call call) {
        Hosts hosts = call.hosts();
        int rootIndex = hosts.firstPlaceOf(hosts.hostOf(call.root()));
        int ownIndex = hosts.firstPlaceOf(hosts.hostOf(call.rank())) + host(call).position;
        return new Team(call, HOST_BY_HOST, call.size(), rootIndex, ownIndex);
    }

    public static int leaderOf(Call call, int host) {
        return call.hosts().hostOf(call.root()) == host
                ? call.root()
                : call.hosts().lowestRankOn(host);
    }

    public int size() {
        return size;
    }

    /** This rank's position. */
    public int position() {
        return position;
    }

    public boolean isRoot() {
        return position == 0;
    }

    /** The rank at a position, which wraps round in both directions. */
    public int rankAt(int place) {
        int index = Math.floorMod(rootIndex + place, size);
        Hosts hosts = call.hosts();
        return switch (kind) {
            case ALL -> index;
            case HOST -> hosts.rankAt(hosts.firstPlaceOf(hosts.hostOf(call.rank())) + index);
            case LEADERS -> leaderOf(call, index);
            default -> hosts.rankAt(turned(index));
        };
    }

    /** The root's host is turned round, so that the root comes first. */
    private int turned(int index) {
        Hosts hosts = call.hosts();
        int local = hosts.sizeOf(hosts.hostOf(call.root()));
        return index < rootIndex || index >= rootIndex + local
                ? index
                : rootIndex + (index + hosts.placeOf(call.root()) - 2 * rootIndex) % local;
    }

    /** The rank this many positions after this one, or before it if negative. */
    public int ahead(int distance) {
        return rankAt(position + distance);
    }

    /** The members' ranks, by position. */
    public int[] ranks() {
        int[] ranks = new int[size];
        for (int place = 0; place < size; place++) {
            ranks[place] = rankAt(place);
        }
        return ranks;
    }
}
