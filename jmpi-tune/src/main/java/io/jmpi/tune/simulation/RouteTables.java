package io.jmpi.tune.simulation;

import io.jmpi.tune.topology.Topology;
import java.util.Arrays;

/**
 * For each target, a tree of the shortest legal paths. Among equals it takes the path that other targets' trees have
 * loaded least. A path is legal if it takes no upward channel after a downward one, so a message's state is its router
 * and whether it has gone down: the router's number, plus the number of routers if it has.
 */
final class RouteTables implements Routes {
    /** Time and memory grow with the square. */
    static final int MOST_ROUTERS = 8192;

    private static final int MOST_REVISIONS = 4;

    /** In targets times channels. Large networks go without. */
    private static final long REVISION_WORK = 2_000_000;

    private final Topology topology;
    private final int routers;
    private final int[] sources;
    private final int[] targets;
    private final boolean[] down;
    private final int states;

    /** By target and state: one more than the next channel's place among those that leave the router; 0 for none. */
    private final char[][] exits;

    static RouteTables shortest(Topology topology) {
        return new RouteTables(topology, new boolean[topology.channels().size()], 1);
    }

    /** Routers are ordered by their distance from router 0, and then by number. Down leads to a later one. */
    static RouteTables upDown(Topology topology) {
        int[] levels = topology.distancesTo(0);
        boolean[] down = new boolean[topology.channels().size()];
        for (int number = 0; number < down.length; number++) {
            int from = topology.channels().get(number).from();
            int to = topology.channels().get(number).to();
            if (topology.channel(to, from) < 0) {
                throw new IllegalArgumentException("up-down routing needs two-way links, but " + from + " -> " + to
                        + " is one-way; balanced routing suits any network");
            }
            down[number] = levels[to] == levels[from] ? to > from : levels[to] > levels[from];
        }
        return new RouteTables(topology, down, 2);
    }

    private RouteTables(Topology topology, boolean[] down, int phases) {
        routers = topology.routers();
        if (routers > MOST_ROUTERS) {
            throw new IllegalArgumentException("only dimension-order routing serves more than " + MOST_ROUTERS
                    + " routers, and here are " + routers);
        }
        this.topology = topology;
        this.down = down;
        states = phases * routers;
        sources = topology.channels().stream().mapToInt(Topology.Channel::from).toArray();
        targets = topology.channels().stream().mapToInt(Topology.Channel::to).toArray();
        exits = new char[topology.hostRouters()][];
        long[] loads = new long[down.length];
        for (int target = 0; target < exits.length; target++) {
            exits[target] = tree(target, loads);
        }
        // The first trees were chosen with little knowledge of the load, so each is chosen again among all the others.
        long revisions = Math.min(MOST_REVISIONS, REVISION_WORK / ((long) exits.length * (down.length + 1)));
        for (int revision = 0; revision < revisions; revision++) {
            for (int target = 0; target < exits.length; target++) {
                unload(target, loads);
                exits[target] = tree(target, loads);
            }
        }
    }

    private void unload(int target, long[] loads) {
        for (int source = 0; source < exits.length; source++) {
            if (exits[target][source] != 0) {
                for (int channel : between(source, target)) {
                    loads[channel]--;
                }
            }
        }
    }

    /** Searches breadth first, back from the target, and then adds one path from each router with CPUs to the loads. */
    private char[] tree(int target, long[] loads) {
        int[] hops = new int[states];
        Arrays.fill(hops, -1);
        long[] costs = new long[states];
        int[] channels = new int[states];
        int[] queue = new int[states];
        int queued = 0;
        for (int state = target; state < states; state += routers) {
            hops[state] = 0;
            queue[queued++] = state;
        }
        int arrived = queued;
        for (int next = 0; next < queued; next++) {
            int state = queue[next];
            boolean descended = state >= routers;
            for (int channel : topology.entering(descended ? state - routers : state)) {
                if (down[channel] != descended) {
                    continue;
                }
                long cost = costs[state] + loads[channel];
                for (int before = sources[channel]; before < (descended ? states : routers); before += routers) {
                    if (hops[before] < 0) {
                        hops[before] = hops[state] + 1;
                        queue[queued++] = before;
                    } else if (hops[before] <= hops[state] || costs[before] <= cost) {
                        continue;
                    }
                    costs[before] = cost;
                    channels[before] = channel;
                }
            }
        }
        char[] tree = new char[states];
        int[] paths = new int[states];
        Arrays.fill(paths, 0, topology.hostRouters(), 1);
        for (int last = queued - 1; last >= arrived; last--) {
            int state = queue[last];
            int channel = channels[state];
            loads[channel] += paths[state];
            paths[after(channel)] += paths[state];
            tree[state] = (char) (1 + Arrays.binarySearch(topology.leaving(sources[channel]), channel));
        }
        return tree;
    }

    private int after(int channel) {
        return down[channel] ? targets[channel] + routers : targets[channel];
    }

    @Override
    public int[] between(int from, int to) {
        int[] path = new int[8];
        int hops = 0;
        for (int state = from; state % routers != to; state = after(path[hops++])) {
            if (exits[to][state] == 0) {
                throw new IllegalArgumentException("no path leads from router " + from + " to router " + to);
            }
            path = hops < path.length ? path : Arrays.copyOf(path, 2 * hops);
            path[hops] = topology.leaving(state % routers)[exits[to][state] - 1];
        }
        return Arrays.copyOf(path, hops);
    }
}
