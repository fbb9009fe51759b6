package io.jmpi.tune.search.broadcast;

import io.jmpi.tune.topology.Topology;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Deque;
import java.util.List;

/** A short walk that uses no channel twice, visits as many routers as it can, and returns to its start. */
final class ClosedWalk {
    private ClosedWalk() {}

    /** The routers on the walk, the start both first and last. */
    static List<Integer> from(int start, Topology topology) {
        List<Integer> circuit = circuit(topology, start);
        boolean[] used = new boolean[topology.channels().size()];
        mark(topology, circuit, used, true);
        boolean[] seen = new boolean[topology.routers()];
        seen[start] = true;
        List<Integer> walk = new ArrayList<>(List.of(start));
        int done = 0;
        for (int place = 1; place < circuit.size(); place++) {
            int router = circuit.get(place);
            if (place == circuit.size() - 1 || (!seen[router] && router < topology.hostRouters())) {
                seen[router] = true;
                // The stretch to each new host gives way to the shortest one that the rest of the walk leaves free.
                mark(topology, circuit.subList(done, place + 1), used, false);
                List<Integer> stretch = shortest(topology, circuit.get(done), router, used);
                mark(topology, stretch, used, true);
                walk.addAll(stretch.subList(1, stretch.size()));
                done = place;
            }
        }
        return walk;
    }

    /** Hierholzer's circuit: over all channels if they balance at every router, else over those with a reverse. */
    private static List<Integer> circuit(Topology topology, int start) {
        boolean balanced = true;
        for (int router = 0; router < topology.routers(); router++) {
            balanced &= topology.leaving(router).length == topology.entering(router).length;
        }
        boolean[] spent = new boolean[topology.channels().size()];
        for (int number = 0; !balanced && number < spent.length; number++) {
            Topology.Channel channel = topology.channels().get(number);
            spent[number] = topology.channel(channel.to(), channel.from()) < 0;
        }
        boolean[] seen = new boolean[topology.routers()];
        Deque<Integer> trail = new ArrayDeque<>(List.of(start));
        List<Integer> backwards = new ArrayList<>();
        while (!trail.isEmpty()) {
            int router = trail.getFirst();
            seen[router] = true;
            int next = -1;
            for (int number : topology.leaving(router)) {
                // New routers first: neighbours on the ring are then mostly neighbours in the network.
                if (!spent[number]
                        && (next < 0 || seen[topology.channels().get(next).to()])) {
                    next = number;
                }
            }
            if (next < 0) {
                backwards.add(trail.pop());
            } else {
                spent[next] = true;
                trail.push(topology.channels().get(next).to());
            }
        }
        return backwards.reversed();
    }

    private static void mark(Topology topology, List<Integer> routers, boolean[] used, boolean value) {
        for (int place = 1; place < routers.size(); place++) {
            used[topology.channel(routers.get(place - 1), routers.get(place))] = value;
        }
    }

    /** There must be a path over unused channels. */
    private static List<Integer> shortest(Topology topology, int from, int to, boolean[] used) {
        int[] previous = new int[topology.routers()];
        Arrays.fill(previous, -1);
        previous[from] = from;
        Deque<Integer> queue = new ArrayDeque<>(List.of(from));
        while (previous[to] < 0) {
            int router = queue.remove();
            for (int number : topology.leaving(router)) {
                int next = topology.channels().get(number).to();
                if (!used[number] && previous[next] < 0) {
                    previous[next] = router;
                    queue.add(next);
                }
            }
        }
        List<Integer> backwards = new ArrayList<>(List.of(to));
        for (int router = to; router != from; router = previous[router]) {
            backwards.add(previous[router]);
        }
        return backwards.reversed();
    }
}
