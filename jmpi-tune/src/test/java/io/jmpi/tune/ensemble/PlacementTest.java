package io.jmpi.tune.ensemble;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.tune.placement.HostPlacement;
import io.jmpi.tune.placement.NetworkPlacement;
import io.jmpi.tune.simulation.Mapping;
import io.jmpi.tune.topology.Topology;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PlacementTest {
    private static final boolean ALL = Boolean.getBoolean("jmpitest.all");

    /** One byte to each neighbour on a periodic grid whose ranks are numbered at random. */
    private static long[][] scrambledGrid(int side) {
        int ranks = side * side;
        List<Integer> names = Mapping.random(SimulatedSpaces.topology("ring:" + ranks, 1), ranks, 1)
                .cpus();
        long[][] traffic = new long[ranks][ranks];
        for (int cell = 0; cell < ranks; cell++) {
            traffic[names.get(cell)][names.get(cell / side * side + (cell + 1) % side)]++;
            traffic[names.get(cell)][names.get((cell + side) % ranks)]++;
        }
        return traffic;
    }

    private static long leastCut(long[][] traffic, int[] free, int[] hosts, int rank) {
        if (rank == hosts.length) return HostPlacement.bytesBetweenHosts(traffic, hosts);
        long least = Long.MAX_VALUE;
        for (int host = 0; host < free.length; host++) {
            if (free[host] == 0) continue;
            hosts[rank] = host;
            free[host]--;
            least = Math.min(least, leastCut(traffic, free, hosts, rank + 1));
            free[host]++;
        }
        return least;
    }

    @Test
    void smallCasesOnUnevenHostsAreOptimal() {
        Random random = new Random(1);
        int[] slots = {2, 4, 0, 3, 1};
        for (int round = 0; round < 20; round++) {
            long[][] traffic = new long[9][];
            Arrays.setAll(
                    traffic,
                    _ -> random.longs(9, -100, 100)
                            .map(bytes -> Math.max(0, bytes))
                            .toArray());
            int[] hosts = HostPlacement.of(traffic, slots);
            int[] free = slots.clone();
            for (int host : hosts) assertTrue(--free[host] >= 0);
            assertEquals(leastCut(traffic, slots, new int[9], 0), HostPlacement.bytesBetweenHosts(traffic, hosts));
        }
    }

    @Test
    void aScrambledGridIsCutIntoNearSquares() {
        for (int side : ALL ? new int[] {8, 32} : new int[] {8}) {
            long[][] traffic = scrambledGrid(side);
            int[] slots = new int[side * side / 16];
            Arrays.fill(slots, 16);
            long cut = HostPlacement.bytesBetweenHosts(traffic, HostPlacement.of(traffic, slots));
            long least = 8L * slots.length;
            System.out.printf("%d ranks on hosts: cut %d, least %d%n", traffic.length, cut, least);
            assertTrue(cut <= 1.2 * least, "cut " + cut);
        }
    }

    @Test
    void aScrambledGridFindsItsWayOntoATorus() {
        for (int side : ALL ? new int[] {4, 8, 32} : new int[] {4, 8}) {
            long[][] traffic = scrambledGrid(side);
            Topology torus = SimulatedSpaces.topology("torus:" + side + "x" + side, 1);
            int[] block = IntStream.range(0, torus.cpus()).toArray();
            int[] cpus = NetworkPlacement.of(traffic, torus);
            double hops = NetworkPlacement.byteHops(traffic, torus, cpus) / (2 * traffic.length);
            double before = NetworkPlacement.byteHops(traffic, torus, block) / (2 * traffic.length);
            System.out.printf("%d ranks on a torus: %.2f hops, block %.2f%n", traffic.length, hops, before);
            assertArrayEquals(block, IntStream.of(cpus).sorted().toArray());
            assertTrue(hops <= before / 2, hops + " hops");
        }
    }

    @Test
    void fewRanksOnALargeNetworkShareRouters() {
        long[][] traffic = {{0, 0, 0, 9}, {0, 0, 9, 0}, {1, 0, 0, 0}, {0, 0, 0, 0}};
        Topology topology = SimulatedSpaces.topology("mesh:4x4", 2);
        int[] cpus = NetworkPlacement.of(traffic, topology);
        assertEquals(32, cpus.length);
        assertEquals(1, NetworkPlacement.byteHops(traffic, topology, cpus));
    }

    @Test
    void noTrafficKeepsTheBlockMapping() {
        assertArrayEquals(new int[] {0, 1, 1}, HostPlacement.of(new long[3][3], new int[] {1, 4}));
    }

    @Test
    void badInputIsRefused() {
        assertEquals(
                "3 ranks do not fit in 2 slots",
                assertThrows(IllegalArgumentException.class, () -> HostPlacement.of(new long[3][3], new int[] {1, 1}))
                        .getMessage());
        assertThrows(IllegalArgumentException.class, () -> HostPlacement.of(new long[2][3], new int[] {2}));
        assertThrows(IllegalArgumentException.class, () -> HostPlacement.of(new long[][] {{-1}}, new int[] {2}));
    }
}
