package io.jmpi.tune.placement;

import java.util.Arrays;

/** Places ranks on hosts that are all equally far apart, so that few bytes pass between hosts. */
public final class HostPlacement {
    private HostPlacement() {}

    /** The host of each rank, never worse than filling the hosts in turn. {@code traffic[from][to]} is in bytes. */
    public static int[] of(long[][] traffic, int[] slotsOfHost) {
        int[][] distances = new int[slotsOfHost.length][slotsOfHost.length];
        for (int host = 0; host < distances.length; host++) {
            Arrays.fill(distances[host], 1);
            distances[host][host] = 0;
        }
        return Annealing.place(Partners.of(traffic), slotsOfHost, distances);
    }

    public static long bytesBetweenHosts(long[][] traffic, int[] hostOfRank) {
        long sum = 0;
        for (int from = 0; from < traffic.length; from++) {
            for (int to = 0; to < traffic.length; to++) {
                if (hostOfRank[from] != hostOfRank[to]) sum += traffic[from][to];
            }
        }
        return sum;
    }
}
