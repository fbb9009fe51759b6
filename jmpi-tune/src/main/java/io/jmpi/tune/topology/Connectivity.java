package io.jmpi.tune.topology;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;

/** Whether messages can arrive at all. */
public final class Connectivity {
    private Connectivity() {}

    /** Throws {@link IllegalArgumentException} unless every CPU can reach every other. */
    public static void require(Topology topology) {
        List<Integer> cpus = IntStream.range(0, topology.cpus()).boxed().toList();
        require(topology, cpus, cpus);
    }

    /** Throws {@link IllegalArgumentException} unless every sender can reach every receiver. */
    public static void require(Topology topology, List<Integer> senders, List<Integer> receivers) {
        // A router that a proven receiver reaches is proven too: one search is enough in most networks.
        boolean[] proven = new boolean[topology.routers()];
        for (int receiver : receivers) {
            int router = topology.routerOf(receiver);
            if (proven[router]) {
                continue;
            }
            int[] distances = topology.distancesTo(router);
            for (int sender : senders) {
                if (distances[topology.routerOf(sender)] == Topology.UNREACHABLE) {
                    throw new IllegalArgumentException(
                            "the network is disconnected: no path leads from CPU %d (router %d) to CPU %d (router %d)"
                                    .formatted(sender, topology.routerOf(sender), receiver, router));
                }
            }
            markReachable(topology, router, proven);
        }
    }

    static boolean isStronglyConnected(Topology topology) {
        return markReachable(topology, 0, new boolean[topology.routers()]) == topology.routers()
                && Arrays.stream(topology.distancesTo(0)).allMatch(hops -> hops != Topology.UNREACHABLE);
    }

    private static int markReachable(Topology topology, int start, boolean[] marked) {
        int[] queue = new int[topology.routers()];
        int queued = 0;
        queue[queued++] = start;
        marked[start] = true;
        for (int next = 0; next < queued; next++) {
            for (int number : topology.leaving(queue[next])) {
                int to = topology.channels().get(number).to();
                if (!marked[to]) {
                    marked[to] = true;
                    queue[queued++] = to;
                }
            }
        }
        return queued;
    }
}
