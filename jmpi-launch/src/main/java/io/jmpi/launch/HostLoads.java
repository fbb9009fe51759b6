package io.jmpi.launch;

import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** How many ranks live on each host, from which it picks the hosts of spawned ranks. */
final class HostLoads {
    private final Map<String, Integer> living = new HashMap<>();

    /** The asking rank's comes first, and so wins a tie. */
    private final Set<String> candidates = new LinkedHashSet<>();

    HostLoads(World parent, int askingRank, List<World> worlds, Casualties casualties) {
        candidates.add(parent.hostOf(askingRank));
        for (int rank = 0; rank < parent.spec.size(); rank++) {
            if (!casualties.isLost(parent.hostOf(rank))) {
                candidates.add(parent.hostOf(rank));
            }
        }
        for (World world : worlds) {
            world.supervisor.living().stream().forEach(rank -> add(world.hostOf(rank)));
        }
    }

    int total() {
        return living.values().stream().mapToInt(Integer::intValue).sum();
    }

    /** Counts one more rank on that host, and returns it. */
    String add(String host) {
        living.merge(host, 1, Integer::sum);
        return host;
    }

    String leastLoaded() {
        return Collections.min(candidates, Comparator.comparingInt(host -> living.getOrDefault(host, 0)));
    }
}
