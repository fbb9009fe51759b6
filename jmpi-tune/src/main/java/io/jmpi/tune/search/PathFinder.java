package io.jmpi.tune.search;

import io.jmpi.tune.topology.Topology;
import java.util.Arrays;

/**
 * Finds a cheap path through the prices of one step, by a depth-first search that gives up at a ceiling. Most steps cannot
 * beat the best one so far, and this learns so within a hop or two, where a priority queue would cost more than the search.
 */
public final class PathFinder {
    private final FlatTopology network;
    private final Loads loads;
    private final int mostExtraHops;
    private final int extraHopPrice;
    private final int[] trail;
    private final int[] found;
    private int foundHops;

    /** By router, the least cost of reaching it; valid where the stamp is current. */
    private final long[] costs;

    private final long[] stamps;
    private long stamp;
    private long work;
    private int[] hops = {};
    private int[] cellOf = {};
    private int firstCell;
    private long ceiling;
    private int turn;

    /** Extra hops are those beyond a shortest path's. */
    public PathFinder(FlatTopology network, Loads loads, int mostExtraHops, int extraHopPrice) {
        this.network = network;
        this.loads = loads;
        this.mostExtraHops = mostExtraHops;
        this.extraHopPrice = extraHopPrice;
        trail = new int[network.routers];
        found = new int[network.routers];
        costs = new long[network.routers];
        stamps = new long[network.routers];
    }

    /** Varies the order in which channels are tried, and so which of equally cheap paths is found. */
    public void shuffle(int randomBits) {
        turn = randomBits;
    }

    /**
     * The cost of the cheapest path found between two routers, or the ceiling if none is cheaper than that. A channel's
     * cell is {@code firstCell + cellOf[channel]}; several channels may share one.
     */
    public long search(int from, int to, int firstCell, int[] cellOf, long ceiling) {
        this.firstCell = firstCell;
        this.cellOf = cellOf;
        this.ceiling = ceiling;
        hops = network.hopsTo[to];
        stamp++;
        extend(from, 0, 0, mostExtraHops);
        return this.ceiling;
    }

    /** The channels of the last path that was under its ceiling. */
    public int[] path() {
        return Arrays.copyOf(found, foundHops);
    }

    /** The channels looked at so far: a measure of time that is the same on every machine. */
    public long work() {
        return work;
    }

    private void extend(int router, int depth, long cost, int spareHops) {
        int remaining = hops[router];
        if (remaining == 0) {
            ceiling = cost;
            foundHops = depth;
            System.arraycopy(trail, 0, found, 0, depth);
            return;
        }
        stamps[router] = stamp;
        costs[router] = cost;
        int[] leaving = network.topology.leaving(router);
        work += leaving.length;
        int place = (((turn * (2 * router + 1)) >>> 16) * leaving.length) >>> 16;
        for (int tried = 0; tried < leaving.length && cost < ceiling; tried++) {
            place = place + 1 == leaving.length ? 0 : place + 1;
            int channel = leaving[place];
            int next = network.head[channel];
            int extra = hops[next] - remaining + 1;
            if (extra > spareHops || hops[next] == Topology.UNREACHABLE) {
                continue;
            }
            int cell = firstCell + cellOf[channel];
            long total = cost + loads.price(cell) + (long) extra * extraHopPrice;
            if (total < ceiling && (stamps[next] != stamp || total < costs[next])) {
                trail[depth] = channel;
                loads.room[cell]--; // the path may meet this cell again
                extend(next, depth + 1, total, spareHops - extra);
                loads.room[cell]++;
            }
        }
    }
}
