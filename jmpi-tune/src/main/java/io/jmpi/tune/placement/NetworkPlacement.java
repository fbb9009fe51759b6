package io.jmpi.tune.placement;

import io.jmpi.tune.topology.Topology;
import java.util.Arrays;
import java.util.Comparator;
import java.util.stream.IntStream;

/** Places ranks on a topology's CPUs, so that the sum of bytes times hops is small. */
public final class NetworkPlacement {
    /** The table of distances is quadratic, so a larger network offers only so many routers, or as many as needed. */
    private static final int ROUTERS = 2048;

    private NetworkPlacement() {}

    /** A permutation of all CPUs that begins with each rank's. It is never worse than rank r on CPU r. */
    public static int[] of(long[][] traffic, Topology topology) {
        Slots cpus = new Slots(capacities(topology.hostRouters(), topology), traffic.length);
        int[] routers = offered(topology, Math.ceilDiv(traffic.length, topology.cpusPerRouter()));
        int[][] distances = new int[routers.length][routers.length];
        for (int to = 0; to < routers.length; to++) {
            int[] hops = hopsTo(topology, routers[to]);
            for (int from = 0; from < routers.length; from++) {
                // There and back, since one-way links make the two differ.
                distances[from][to] += hops[routers[from]];
                distances[to][from] += hops[routers[from]];
            }
        }
        int[] sites = Annealing.place(Partners.of(traffic), capacities(routers.length, topology), distances);
        int[] order = cpus.order(IntStream.of(sites).map(site -> routers[site]).toArray());
        int[] block = cpus.identity();
        return byteHops(traffic, topology, order) < byteHops(traffic, topology, block) ? order : block;
    }

    /** On shortest paths. A pair with no path counts as many hops as there are routers. */
    public static double byteHops(long[][] traffic, Topology topology, int[] cpuOfRank) {
        double sum = 0;
        for (int to = 0; to < traffic.length; to++) {
            int[] hops = hopsTo(topology, topology.routerOf(cpuOfRank[to]));
            for (int from = 0; from < traffic.length; from++) {
                sum += (double) traffic[from][to] * hops[topology.routerOf(cpuOfRank[from])];
            }
        }
        return sum;
    }

    /** The routers of the block mapping, and then those nearest to router 0. */
    private static int[] offered(Topology topology, int needed) {
        int[] hops = hopsTo(topology, 0);
        return IntStream.range(0, topology.hostRouters())
                .boxed()
                .sorted(Comparator.comparingInt(router -> router < needed ? 0 : hops[router]))
                .limit(Math.max(ROUTERS, needed))
                .mapToInt(Integer::intValue)
                .toArray();
    }

    private static int[] hopsTo(Topology topology, int router) {
        int[] hops = topology.distancesTo(router);
        Arrays.setAll(hops, from -> Math.min(hops[from], topology.routers()));
        return hops;
    }

    private static int[] capacities(int routers, Topology topology) {
        int[] capacities = new int[routers];
        Arrays.fill(capacities, topology.cpusPerRouter());
        return capacities;
    }
}
