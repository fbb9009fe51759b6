package io.jmpi.tune.search;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.tune.schedule.ScheduleProblem;
import io.jmpi.tune.schedule.Transfer;
import io.jmpi.tune.search.Search.Ending;
import io.jmpi.tune.search.Search.Result;
import io.jmpi.tune.search.Search.Settings;
import io.jmpi.tune.topology.Topologies;
import io.jmpi.tune.topology.Topology;
import io.jmpi.tune.topology.Topology.Channel;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Budgets are iterations, so no outcome here depends on the machine's speed. */
@Timeout(120)
class ScatterSearchTest {
    private static final Duration AMPLE = Duration.ofHours(1);

    @ParameterizedTest
    @CsvSource(
            delimiter = ' ',
            value = {
                "heawood 1 false 13",
                "petersen 1 true 5",
                "mesh:4x4 1 true 16",
                "octagon 2 false 16",
                "kautz:36 1 true 32",
                "random:32,4,1 1 true 22",
                "fattree:4,2 1 false 15"
            })
    void reachesTheBound(String name, int cpusPerRouter, boolean allPorts, int bound) throws IOException {
        Result result = search(allToAll(Topologies.of(name, cpusPerRouter, List.of()), allPorts), bound, 1, 200, 2);
        assertEquals(bound, result.steps().size());
        assertEquals(Ending.BOUND, result.ending());
    }

    @ParameterizedTest
    @CsvSource({"ring:8,8", "ring:20,50", "torus:8x8,64", "torus:12x12,216", "fattree:64,63"})
    void startsFromAnOptimalConstructionWithOnePort(String name, int steps) throws IOException {
        assertEquals(
                steps, search(allToAll(named(name), false), 1, 1, 0, 1).steps().size());
    }

    @Test
    void recognisesAHypercubeWhateverItsNumbering() throws IOException {
        List<Integer> numbers = new ArrayList<>(cpus(64));
        Collections.shuffle(numbers, new Random(1));
        List<Channel> channels = named("hypercube:64").channels().stream()
                .map(channel -> new Channel(numbers.get(channel.from()), numbers.get(channel.to())))
                .toList();
        Topology renumbered = new Topology("renumbered", 64, 64, 1, new int[0], channels);
        assertEquals(32, search(allToAll(renumbered, true), 32, 1, 1, 2).steps().size());
    }

    @Test
    void takesDetours() throws IOException {
        // Shortest paths alone need 12 steps.
        ScheduleProblem problem = new ScheduleProblem(
                Topologies.of("octagon", 2, List.of()), ScheduleProblem.Pattern.SCATTER, false, cpus(8), cpus(8));
        assertEquals(7, search(problem, 7, 1, 100, 2).steps().size());
    }

    @Test
    void staysValidForAnySendersAndReceivers() throws IOException {
        Random random = new Random(1);
        for (String name : List.of("ring:6", "torus:3x3", "hypercube:8", "kautz:12", "fattree:2,3", "mesh:3x2")) {
            for (int round = 0; round < 3; round++) {
                Topology topology = Topologies.of(name, 1 + random.nextInt(2), List.of());
                List<Integer> senders = cpus(1 + random.nextInt(topology.cpus()));
                List<Integer> receivers = round == 0
                        ? cpus(topology.cpus())
                        : cpus(topology.cpus()).stream()
                                .filter(_ -> random.nextBoolean())
                                .toList();
                search(
                        new ScheduleProblem(topology, ScheduleProblem.Pattern.SCATTER, round == 1, senders, receivers),
                        1,
                        round,
                        1,
                        2);
            }
        }
    }

    @Test
    void dependsOnTheSeedButNotOnTheThreads() throws IOException {
        ScheduleProblem problem = allToAll(named("torus:6x5"), true);
        List<List<Transfer>> steps = search(problem, 1, 7, 8, 1).steps();
        assertTrue(steps.size() < search(problem, 1, 7, 0, 1).steps().size());
        assertEquals(steps, search(problem, 1, 7, 8, 5).steps());
        assertNotEquals(steps, search(problem, 1, 8, 8, 5).steps());
    }

    @Test
    void aCancelledSearchReportsTheBudgetThatRepeatsIt() throws IOException {
        ScheduleProblem problem = allToAll(named("heawood"), false);
        List<Integer> reported = new ArrayList<>();
        Result result = Search.run(
                problem,
                1,
                new Settings(3, Long.MAX_VALUE, AMPLE, 2),
                progress -> reported.add(progress.steps()),
                () -> reported.size() == 3);
        assertEquals(Ending.CANCELLED, result.ending());
        assertEquals(reported.getLast(), result.steps().size());
        assertEquals(search(problem, 1, 3, result.iterations(), 1).steps(), result.steps());
    }

    @Test
    void hasAScheduleFor256NodesWithoutAnyTime() throws IOException {
        ScheduleProblem problem = allToAll(named("random:256,4,1"), true);
        Result result = Search.run(problem, 1, new Settings(1, Long.MAX_VALUE, Duration.ZERO, 2), _ -> {}, () -> false);
        assertEquals(Ending.TIME, result.ending());
        assertValid(problem, result.steps());
    }

    @Test
    void refusesADisconnectedNetwork() {
        Topology oneWay = new Topology("one way", 2, 2, 1, new int[0], List.of(new Channel(0, 1)));
        Exception refusal =
                assertThrows(IllegalArgumentException.class, () -> search(allToAll(oneWay, true), 1, 1, 1, 1));
        assertEquals("the network is disconnected: no path leads from CPU 1 to CPU 0", refusal.getMessage());
    }

    private static Topology named(String name) throws IOException {
        return Topologies.of(name, 1, List.of());
    }

    private static List<Integer> cpus(int count) {
        return IntStream.range(0, count).boxed().toList();
    }

    private static ScheduleProblem allToAll(Topology topology, boolean allPorts) {
        return new ScheduleProblem(
                topology, ScheduleProblem.Pattern.SCATTER, allPorts, cpus(topology.cpus()), cpus(topology.cpus()));
    }

    private static Result search(ScheduleProblem problem, int bound, long seed, long iterations, int threads) {
        Result result =
                Search.run(problem, bound, new Settings(seed, iterations, AMPLE, threads), _ -> {}, () -> false);
        assertValid(problem, result.steps());
        return result;
    }

    /** The model's rules, without any of the search's code. */
    private static void assertValid(ScheduleProblem problem, List<List<Transfer>> steps) {
        Set<List<Integer>> owed = new HashSet<>();
        for (int from : problem.senders()) {
            problem.receivers().stream().filter(to -> to != from).forEach(to -> owed.add(List.of(from, to)));
        }
        Topology topology = problem.topology();
        for (List<Transfer> step : steps) {
            Set<Channel> free = new HashSet<>(topology.channels());
            Map<Integer, Integer> sent = new HashMap<>();
            Map<Integer, Integer> received = new HashMap<>();
            for (Transfer transfer : step) {
                assertTrue(owed.remove(List.of(transfer.from(), transfer.to())), transfer::toString);
                assertEquals(transfer.origin(), transfer.from());
                assertTrue(sent.merge(transfer.from(), 1, Integer::sum) <= problem.ports(transfer.from()));
                assertTrue(received.merge(transfer.to(), 1, Integer::sum) <= problem.ports(transfer.to()));
                List<Integer> path = transfer.path();
                assertEquals(topology.routerOf(transfer.from()), path.getFirst());
                assertEquals(topology.routerOf(transfer.to()), path.getLast());
                for (int hop = 1; hop < path.size(); hop++) {
                    assertTrue(free.remove(new Channel(path.get(hop - 1), path.get(hop))), transfer::toString);
                }
            }
        }
        assertEquals(Set.of(), owed);
    }
}
