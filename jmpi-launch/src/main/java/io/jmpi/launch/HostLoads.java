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
    private final Map<String, Integer> living;
    private final String askingHost;

    /** The asking rank's comes first, and so wins a tie. */
    private final Set<String> candidates = new LinkedHashSet<>();

    HostLoads(World parent, int askingRank, List<World> worlds, Casualties casualties) {
        living = livingRanks(worlds);
        askingHost = parent.hostOf(askingRank);
        candidates.add(askingHost);
        for (int rank = 0; rank < parent.spec.size(); rank++) {
            if (!casualties.isLost(parent.hostOf(rank))) {
                candidates.add(parent.hostOf(rank));
            }
        }
    }

    /** By host. */
    static Map<String, Integer> livingRanks(List<World> worlds) {
        Map<String, Integer> counts = new HashMap<>();
        for (World world : worlds) {
            world.supervisor.living().stream().forEach(rank -> counts.merge(world.hostOf(rank), 1, Integer::sum));
        }
        return counts;
    }

    /** The host that the asking rank means by this name. */
    String resolve(String name) {
        return name.equalsIgnoreCase(RankSpec.THIS_HOST) ? askingHost : name;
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
