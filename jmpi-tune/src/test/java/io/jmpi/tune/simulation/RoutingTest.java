package io.jmpi.tune.simulation;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.tune.topology.Topology;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Routes arrive, and have the properties for which each routing is chosen. */
class RoutingTest {
    private static List<int[]> routes(Topology topology, Routing routing) {
        Network network = new Network(topology, routing, true, Networks.costs(0, 0));
        List<int[]> routes = new ArrayList<>();
        for (int to = 0; to < topology.hostRouters(); to++) {
            int[] distances = topology.distancesTo(to);
            for (int from = 0; from < topology.hostRouters(); from++) {
                int[] route = network.route(from, to);
                int router = from;
                for (int channel : route) {
                    assertEquals(router, topology.channels().get(channel).from());
                    router = topology.channels().get(channel).to();
                }
                assertEquals(to, router);
                assertTrue(routing == Routing.UP_DOWN || route.length == distances[from], "a shortest path");
                routes.add(route);
            }
        }
        return routes;
    }

    /** Whether channels, each held while the next is awaited, can form a cycle. */
    private static boolean canDeadlock(String name, Routing routing, String... failedLinks) {
        Set<List<Integer>> waits = new HashSet<>();
        for (int[] route : routes(Networks.topology(name, 1, failedLinks), routing)) {
            for (int hop = 1; hop < route.length; hop++) {
                waits.add(List.of(route[hop - 1], route[hop]));
            }
        }
        while (true) {
            Set<Integer> waiting = waits.stream().map(List::getFirst).collect(Collectors.toSet());
            if (!waits.removeIf(wait -> !waiting.contains(wait.getLast()))) {
                return !waits.isEmpty();
            }
        }
    }

    private static int heaviestLoad(String name, Routing routing) {
        Topology topology = Networks.topology(name, 1);
        int[] loads = new int[topology.channels().size()];
        int heaviest = 0;
        for (int[] route : routes(topology, routing)) {
            for (int channel : route) {
                heaviest = Math.max(heaviest, ++loads[channel]);
            }
        }
        return heaviest;
    }

    @ParameterizedTest
    @ValueSource(strings = {"ring:7", "torus:5x4", "petersen", "heawood", "random:40,3,2", "fattree:3,3"})
    void upDownCannotDeadlock(String name) {
        assertFalse(canDeadlock(name, Routing.UP_DOWN));
    }

    @Test
    void dimensionOrderCanDeadlockOnlyWhereLinksWrapRound() {
        assertFalse(canDeadlock("mesh:4x3x2", Routing.DIMENSION_ORDER));
        assertFalse(canDeadlock("hypercube:32", Routing.DIMENSION_ORDER));
        assertTrue(canDeadlock("torus:6x5x2", Routing.DIMENSION_ORDER));
    }

    @Test
    void balancedPathsSpreadTheLoad() {
        // The least possible: a host's own link, and the torus's total distance per channel.
        assertEquals(63, heaviestLoad("fattree:4,3", Routing.BALANCED));
        assertEquals(64, heaviestLoad("torus:8x8", Routing.BALANCED), 0.15 * 64);
    }

    @Test
    void balancedPathsFollowOneWayLinks() {
        assertEquals(
                144, routes(Networks.topology("kautz:12", 1), Routing.BALANCED).size());
    }

    @Test
    void failedLinksAreAvoidedOrRefused() {
        Topology damaged = Networks.topology("torus:4x4", 1, "5-6", "0-3");
        assertEquals(Routing.BALANCED, Routing.usualFor(damaged));
        assertEquals(256, routes(damaged, Routing.BALANCED).size());
        assertFalse(canDeadlock("torus:4x4", Routing.UP_DOWN, "5-6", "0-3"));
        assertRefused("missing link between routers 3 and 0", damaged, Routing.DIMENSION_ORDER);
        assertRefused("needs a ring, mesh", Networks.topology("petersen", 1), Routing.DIMENSION_ORDER);
        assertRefused("is one-way", Networks.topology("kautz:12", 1), Routing.UP_DOWN);
        assertRefused("no path leads", Networks.topology("ring:6", 1, "0-1", "3-4"), Routing.BALANCED);
    }

    private static void assertRefused(String reason, Topology topology, Routing routing) {
        String message = String.valueOf(assertThrows(IllegalArgumentException.class, () -> routes(topology, routing))
                .getMessage());
        assertTrue(message.contains(reason), message);
    }
}
