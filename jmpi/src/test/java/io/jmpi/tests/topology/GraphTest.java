package io.jmpi.tests.topology;

import static io.jmpi.tests.support.Expectations.assertFails;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.DistGraphComm;
import io.jmpi.ErrorClass;
import io.jmpi.GraphComm;
import io.jmpi.junit.MpiTest;
import io.jmpi.tests.topology.Wiring.Wire;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Random graphs have loops, repeated edges and ranks with no edges. */
class GraphTest {
    private static final int[] NONE = {};

    private static List<Wire> randomWires(int seed, int nodes) {
        SplittableRandom random = new SplittableRandom(seed);
        return IntStream.range(0, seed * seed)
                .mapToObj(number -> new Wire(number, random.nextInt(nodes), random.nextInt(nodes)))
                .toList();
    }

    /** A wire weighs its number. */
    private static int[] weights(List<Wire> wires) {
        return wires.stream().mapToInt(Wire::number).toArray();
    }

    @MpiTest(ranks = 5)
    void aGraphKeepsItsListsAndCarriesCollectives(Comm world) {
        int nodes = 4;
        for (int seed = 0; seed < 5; seed++) {
            List<Wire> wires = new ArrayList<>();
            for (Wire wire : randomWires(seed, nodes)) {
                wires.add(wire);
                if (wire.from() != wire.to()) {
                    wires.add(new Wire(100 + wire.number(), wire.to(), wire.from()));
                }
            }
            int[][] lists = IntStream.range(0, nodes)
                    .mapToObj(node -> Wiring.of(wires, node).destinations())
                    .toArray(int[][]::new);
            assertEquals(world.rank() < nodes ? world.rank() : Comm.UNDEFINED, GraphComm.map(world, lists));
            try (GraphComm graph = GraphComm.create(world, lists)) {
                assertEquals(world.rank() < nodes, graph != null);
                if (graph != null) {
                    try (GraphComm twin = graph.dup()) {
                        assertEquals(nodes, twin.size());
                        for (int node = 0; node < nodes; node++) {
                            assertArrayEquals(lists[node], twin.neighborsOf(node));
                        }
                        Wiring.of(wires, world.rank()).assertCollectives(twin, 3);
                    }
                }
            }
        }
        assertNull(GraphComm.create(world, new int[0][]));
    }

    @MpiTest(ranks = 5)
    void adjacentRanksKeepTheirOrderAndWeights(Comm world) {
        for (int seed = 0; seed < 6; seed++) {
            Wiring own = Wiring.of(randomWires(seed, world.size()), world.rank());
            boolean weighted = seed % 2 == 1;
            try (DistGraphComm graph = weighted
                    ? DistGraphComm.adjacent(
                            world, own.sources(), weights(own.incoming()), own.destinations(), weights(own.outgoing()))
                    : DistGraphComm.adjacent(world, own.sources(), own.destinations())) {
                assertGraph(own, weighted, graph);
            }
        }
    }

    @MpiTest(ranks = 5)
    void anyRankMayNameAnyEdge(Comm world) {
        for (int seed = 0; seed < 7; seed++) {
            List<Wire> all = randomWires(seed, world.size());
            List<Wire> named = all.stream()
                    .filter(wire -> wire.number() / 8 == world.rank())
                    .toList();
            int[] from = named.stream().mapToInt(Wire::from).toArray();
            int[] to = named.stream().mapToInt(Wire::to).toArray();
            boolean weighted = seed % 2 == 1;
            try (DistGraphComm graph = weighted && !named.isEmpty()
                    ? DistGraphComm.create(world, from, to, weights(named))
                    : DistGraphComm.create(world, from, to)) {
                assertGraph(Wiring.of(all, world.rank()), weighted, graph);
            }
        }
    }

    private static void assertGraph(Wiring own, boolean weighted, DistGraphComm graph) {
        try (DistGraphComm twin = graph.dup()) {
            assertEquals(weighted, twin.isWeighted());
            assertArrayEquals(weighted ? weights(own.incoming()) : ones(own.incoming()), twin.sourceWeights());
            assertArrayEquals(weighted ? weights(own.outgoing()) : ones(own.outgoing()), twin.destinationWeights());
            own.assertCollectives(twin, 2);
        }
    }

    private static int[] ones(List<Wire> wires) {
        return wires.stream().mapToInt(_ -> 1).toArray();
    }

    @MpiTest(ranks = 3)
    void refusesBadGraphsAndStaysUsable(Comm world) {
        int[] zero = {0};
        assertFails(ErrorClass.TOPOLOGY, "4 nodes", () -> GraphComm.create(world, new int[4][0]));
        assertFails(ErrorClass.RANK, "rank 2 is", () -> GraphComm.create(world, new int[][] {{1}, {2}}));
        assertFails(
                ErrorClass.TOPOLOGY, "disagree", () -> GraphComm.create(world, new int[][] {{world.rank()}, {}, {}}));
        assertFails(ErrorClass.RANK, "rank 3 is", () -> DistGraphComm.adjacent(world, NONE, new int[] {3}));
        assertFails(ErrorClass.TOPOLOGY, "one of its ends", () -> DistGraphComm.adjacent(world, zero, NONE));
        assertFails(ErrorClass.ARG, "0 weights", () -> DistGraphComm.adjacent(world, zero, NONE, NONE, NONE));
        assertFails(ErrorClass.RANK, "rank -1 is", () -> DistGraphComm.create(world, new int[] {-1}, zero));
        assertFails(ErrorClass.ARG, "0 destinations", () -> DistGraphComm.create(world, zero, NONE));
        assertFails(ErrorClass.ARG, "-4", () -> DistGraphComm.create(world, zero, zero, new int[] {-4}));
        try (GraphComm lopsided = Objects.requireNonNull(GraphComm.create(world, new int[][] {{1, 1}, {0}, {}}))) {
            assertArrayEquals(new int[] {1, 1}, lopsided.neighborsOf(0));
            assertFails(ErrorClass.RANK, "rank 3 is", () -> lopsided.neighborsOf(3));
            assertFails(
                    ErrorClass.TOPOLOGY,
                    "ranks 0 and 1",
                    () -> lopsided.neighborhood().alltoall(Buf.of(NONE), Buf.of(NONE)));
        }
    }
}
