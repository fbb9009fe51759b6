package io.jmpi.tune.bound;

import static io.jmpi.tune.schedule.ScheduleProblem.Pattern.BROADCAST;
import static io.jmpi.tune.schedule.ScheduleProblem.Pattern.SCATTER;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.tune.bound.LowerBounds.Bound;
import io.jmpi.tune.schedule.ScheduleProblem;
import io.jmpi.tune.topology.Topologies;
import io.jmpi.tune.topology.Topology;
import io.jmpi.tune.topology.Topology.Channel;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The lower bounds, against exhaustive search and closed forms. */
class LowerBoundsTest {
    private static List<Integer> cpus(int first, int last) {
        return IntStream.rangeClosed(first, last).boxed().toList();
    }

    private static Topology named(String name, int cpusPerRouter) throws IOException {
        return Topologies.of(name, cpusPerRouter, List.of());
    }

    private static Topology network(int routers, List<Channel> channels) {
        return new Topology("test", routers, routers, 1, new int[0], channels);
    }

    private static Bound allToAll(Topology topology, ScheduleProblem.Pattern pattern, boolean allPorts) {
        List<Integer> all = cpus(0, topology.cpus() - 1);
        return binding(new ScheduleProblem(topology, pattern, allPorts, all, all));
    }

    private static Bound binding(ScheduleProblem problem) {
        return LowerBounds.of(problem).binding();
    }

    /** A one-way ring with chords; some routers only switch, and some have several CPUs. */
    private static ScheduleProblem tinyProblem(Random random) {
        int routers = random.nextInt(2, 7);
        List<Channel> channels = new ArrayList<>();
        for (int from = 0; from < routers; from++) {
            for (int to = 0; to < routers; to++) {
                if (to == (from + 1) % routers || (to != from && random.nextInt(4) == 0)) {
                    channels.add(new Channel(from, to));
                }
            }
        }
        int hosts = routers - random.nextInt(2);
        Topology topology = new Topology("tiny", routers, hosts, random.nextInt(1, 4), new int[0], channels);
        return new ScheduleProblem(
                topology,
                random.nextBoolean() ? SCATTER : BROADCAST,
                random.nextBoolean(),
                someCpus(topology, 4, random),
                someCpus(topology, 8, random));
    }

    private static List<Integer> someCpus(Topology topology, int most, Random random) {
        return random.ints(random.nextInt(1, most + 1), 0, topology.cpus())
                .distinct()
                .sorted()
                .boxed()
                .toList();
    }

    @Test
    void neverExceedsTheShortestScheduleAndMostlyEqualsIt() {
        Random random = new Random(1);
        int cases = Boolean.getBoolean("jmpitest.all") ? 10_000 : 1000;
        int tight = 0;
        for (int tried = 0; tried < cases; ) {
            ScheduleProblem problem = tinyProblem(random);
            Exhaustive exhaustive = new Exhaustive(problem);
            if (exhaustive.deliveries() <= 9) {
                tried++;
                int fewest = exhaustive.fewestSteps();
                LowerBounds bounds = LowerBounds.of(problem);
                assertTrue(
                        bounds.steps() <= fewest,
                        () -> bounds + " exceed " + fewest + " for " + problem + " on "
                                + problem.topology().channels());
                tight += bounds.steps() == fewest ? 1 : 0;
            }
        }
        assertTrue(tight > 0.9 * cases, tight + " of " + cases + " are tight");
    }

    @Test
    void scatterOnGridsMeetsTheBisection() throws IOException {
        assertEquals(new Bound("cut", 64 / 2), allToAll(named("hypercube:64", 1), SCATTER, true));
        assertEquals(new Bound("cut", 32 * 32 / 16), allToAll(named("torus:8x8", 1), SCATTER, true));
        assertEquals(new Bound("cut", 15 * 20 / 5), allToAll(named("mesh:7x5", 1), SCATTER, true));
        assertEquals(new Bound("cut", 10 * 10 / 2), allToAll(named("ring:20", 1), SCATTER, false));
    }

    @Test
    void portsBindOnARichNetwork() throws IOException {
        assertEquals(new Bound("ports", 15), allToAll(named("hypercube:16", 1), SCATTER, false));
        assertEquals(new Bound("ports", 4), allToAll(named("hypercube:16", 1), BROADCAST, true));
    }

    @Test
    void oneBroadcastGrowsByItsPorts() throws IOException {
        Topology ring = named("ring:28", 1);
        assertEquals(
                new Bound("growth", 5), binding(new ScheduleProblem(ring, BROADCAST, false, cpus(0, 0), cpus(0, 27))));
        assertEquals(
                new Bound("growth", 4), binding(new ScheduleProblem(ring, BROADCAST, true, cpus(0, 0), cpus(0, 27))));
        assertEquals(
                new Bound("growth", 3), binding(new ScheduleProblem(ring, BROADCAST, true, cpus(0, 0), cpus(1, 26))));
    }

    @Test
    void aOneWayRingIsBoundByDistance() {
        List<Channel> ring = IntStream.range(0, 21)
                .mapToObj(router -> new Channel(router, (router + 1) % 21))
                .toList();
        assertEquals(new Bound("distance", 21 * 20 / 2), allToAll(network(21, ring), SCATTER, true));
    }

    @Test
    void findsTheBridgeBetweenTwoInterleavedCliques() {
        List<Channel> channels = new ArrayList<>(List.of(new Channel(10, 11), new Channel(11, 10)));
        for (int from = 0; from < 24; from++) {
            for (int to = from % 2; to < 24; to += 2) {
                if (to != from) {
                    channels.add(new Channel(from, to));
                }
            }
        }
        assertEquals(new Bound("cut", 12 * 12), allToAll(network(24, channels), SCATTER, true));
        assertEquals(new Bound("cut", 12), allToAll(network(24, channels), BROADCAST, true));
    }

    @Test
    void congestionProvesMoreThanCutsAndDistanceOnAKautzNetwork() throws IOException {
        assertEquals(new Bound("congestion", 32), allToAll(named("kautz:36", 1), SCATTER, true));
    }

    @Test
    void theFirstStepCannotFillThePortsOfAFatOctagon() throws IOException {
        Topology octagon = named("octagon", 2);
        assertEquals(new Bound("first step", 6), allToAll(octagon, BROADCAST, true));
        assertEquals(
                new Bound("first step", 9),
                binding(new ScheduleProblem(octagon, BROADCAST, false, cpus(0, 7), cpus(8, 15))));
    }

    @Test
    void refusesOnlyThePairsWithoutAPath() {
        Topology oneWay = network(2, List.of(new Channel(0, 1)));
        assertEquals(
                1,
                binding(new ScheduleProblem(oneWay, SCATTER, true, cpus(0, 0), cpus(0, 1)))
                        .steps());
        Exception refusal = assertThrows(IllegalArgumentException.class, () -> allToAll(oneWay, SCATTER, true));
        assertEquals("the network is disconnected: no path leads from router 1 to router 0", refusal.getMessage());
    }
}
