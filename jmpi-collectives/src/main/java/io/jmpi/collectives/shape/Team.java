package io.jmpi.collectives.shape;

import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Hosts;
import org.jspecify.annotations.Nullable;

/**
 * Some ranks of a call, as one of them sees them. Their positions count on from the root at 0, round the members. Each
 * host has a leader: the call's root on its own host, and elsewhere the lowest rank.
 */
public final class Team {
    /** Null for all ranks, in order. */
    private final int @Nullable [] members;

    private final int size;
    private final int rootIndex;
    private final int position;

    private Team(int @Nullable [] members, int size, int rootIndex, int ownIndex) {
        this.members = members;
        this.size = size;
        this.rootIndex = rootIndex;
        position = Math.floorMod(ownIndex - rootIndex, size);
    }

    /** All ranks, starting at the call's root. */
    public static Team all(Call call) {
        return new Team(null, call.size(), call.root(), call.rank());
    }

    /** The ranks on this host, starting at its leader. */
    public static Team host(Call call) {
        int host = call.hosts().hostOf(call.rank());
        int[] ranks = call.hosts().ranksOn(host);
        return new Team(ranks, ranks.length, indexOf(ranks, leaderOf(call, host)), indexOf(ranks, call.rank()));
    }

    /** The leaders, in the order of their hosts, starting at the call's root. Only for a leader. */
    public static Team leaders(Call call) {
        Hosts hosts = call.hosts();
        int[] ranks = new int[hosts.count()];
        for (int host = 0; host < ranks.length; host++) {
            ranks[host] = leaderOf(call, host);
        }
        return new Team(ranks, ranks.length, hosts.hostOf(call.root()), indexOf(ranks, call.rank()));
    }

    /** All ranks, host after host, starting at the call's root. */
    public static Team hostByHost(Call call) {
        Hosts hosts = call.hosts();
        int[] ranks = new int[call.size()];
        int filled = 0;
        for (int step = 0; step < hosts.count(); step++) {
            int host = (hosts.hostOf(call.root()) + step) % hosts.count();
            int[] local = hosts.ranksOn(host);
            int first = indexOf(local, leaderOf(call, host));
            for (int i = 0; i < local.length; i++) {
                ranks[filled++] = local[(first + i) % local.length];
            }
        }
        return new Team(ranks, ranks.length, 0, indexOf(ranks, call.rank()));
    }

    public static int leaderOf(Call call, int host) {
        return call.hosts().hostOf(call.root()) == host
                ? call.root()
                : call.hosts().ranksOn(host)[0];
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
        return members == null ? index : members[index];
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

    private static int indexOf(int[] ranks, int rank) {
        for (int i = 0; i < ranks.length; i++) {
            if (ranks[i] == rank) {
                return i;
            }
        }
        throw new IllegalArgumentException("rank " + rank + " is not in the team");
    }
}
