package io.jmpi.tune.search.broadcast;

import io.jmpi.tune.search.FlatTopology;
import java.util.Collections;
import java.util.List;
import java.util.SplittableRandom;

/**
 * Chooses whom to inform of a single message: those who bring it nearest to the rest (greedy k-medians, on a sample). If
 * neighbours came first, they would soon enclose the earlier holders and leave their ports idle.
 */
final class Spread {
    private static final int MOST_SAMPLES = 64;

    private final FlatTopology network;
    private final SplittableRandom random;
    /** By router, the hops from the nearest holder. */
    private final int[] nearest;

    private int draws;

    Spread(FlatTopology network, int origin, SplittableRandom random) {
        this.network = network;
        this.random = random;
        nearest = new int[network.routers];
        for (int router = 0; router < network.routers; router++) {
            nearest[router] = network.hopsTo[router][network.topology.routerOf(origin)];
        }
    }

    /** Takes the most promising CPU out of the list. The early choices matter most, and get the largest samples. */
    int draw(List<Integer> cpus) {
        int best = 0;
        long mostGain = -1;
        for (int samples = Math.min(MOST_SAMPLES, 1 + 4 * cpus.size() / ++draws); samples > 0; samples--) {
            int place = random.nextInt(cpus.size());
            int source = network.topology.routerOf(cpus.get(place));
            long gain = 0;
            for (int router = 0; router < network.topology.hostRouters(); router++) {
                gain += Math.max(0, nearest[router] - network.hopsTo[router][source]);
            }
            if (gain > mostGain) {
                mostGain = gain;
                best = place;
            }
        }
        Collections.swap(cpus, best, cpus.size() - 1);
        return cpus.removeLast();
    }

    void inform(int cpu) {
        int source = network.topology.routerOf(cpu);
        for (int router = 0; router < network.routers; router++) {
            nearest[router] = Math.min(nearest[router], network.hopsTo[router][source]);
        }
    }
}
