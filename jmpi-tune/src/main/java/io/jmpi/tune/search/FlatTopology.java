package io.jmpi.tune.search;

import io.jmpi.tune.topology.Topology;
import java.util.List;

/** A topology in the flat arrays that inner loops need. Immutable: callers must not change the arrays. */
public final class FlatTopology {
    public final Topology topology;
    public final int routers;
    public final int channels;

    /** By channel, the router that it leaves. */
    public final int[] tail;

    /** By channel, the router that it enters. */
    public final int[] head;

    /** The hops to the first index from the second, or {@link Topology#UNREACHABLE}. */
    public final int[][] hopsTo;

    public FlatTopology(Topology topology) {
        this.topology = topology;
        routers = topology.routers();
        channels = topology.channels().size();
        tail = topology.channels().stream().mapToInt(Topology.Channel::from).toArray();
        head = topology.channels().stream().mapToInt(Topology.Channel::to).toArray();
        hopsTo = new int[routers][];
        for (int router = 0; router < routers; router++) {
            hopsTo[router] = topology.distancesTo(router);
        }
    }

    /** The routers on a path of channels, both ends included. */
    public List<Integer> routersOn(int start, int[] path) {
        Integer[] visited = new Integer[path.length + 1];
        visited[0] = start;
        for (int hop = 0; hop < path.length; hop++) {
            visited[hop + 1] = head[path[hop]];
        }
        return List.of(visited);
    }
}
