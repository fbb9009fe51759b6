package io.jmpi.tune.search;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.tune.schedule.ScheduleChecker;
import io.jmpi.tune.schedule.ScheduleProblem;
import io.jmpi.tune.topology.Topologies;
import io.jmpi.tune.topology.Topology;
import io.jmpi.tune.topology.Topology.Channel;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Every schedule is held to the model by the checker, which shares no code with the search. */
class BroadcastSearchTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # network    | CPUs a router | all ports | senders | optimum
            petersen     | 1 | false | 10  | 9
            fattree:4,3  | 1 | false | 64  | 63
            kautz:36     | 2 | false | 72  | 71
            mesh:7x5     | 3 | false | 1   | 7
            ring:81      | 1 | true  | 1   | 4
            mesh:16x16   | 1 | true  | 1   | 4
            hypercube:256| 1 | true  | 256 | 32
            """)
    void constructionsAreOptimal(String name, int perRouter, boolean allPorts, int senders, int optimum)
            throws IOException {
        assertEquals(
                optimum,
                search(toAll(name, perRouter, allPorts, senders), optimum, 0, 1)
                        .steps()
                        .size());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # network     | CPUs a router | all ports | senders | optimum
            hypercube:32  | 1 | true  | 1  | 2
            spidergon:16  | 1 | true  | 16 | 5
            spidergon:28  | 1 | true  | 28 | 9
            random:40,3,1 | 1 | true  | 40 | 13
            octagon       | 2 | true  | 8  | 4
            mesh:6x6      | 1 | false | 18 | 19
            """)
    void repairReachesTheOptimum(String name, int perRouter, boolean allPorts, int senders, int optimum)
            throws IOException {
        assertEquals(
                optimum,
                search(toAll(name, perRouter, allPorts, senders), optimum, 300, 2)
                        .steps()
                        .size());
    }

    @Test
    void schedulesAreValidOnRandomDirectedNetworksWithSwitches() {
        SplittableRandom random = new SplittableRandom(1);
        for (int round = 0; round < 40; round++) {
            int routers = random.nextInt(2, 10);
            List<Channel> channels = new ArrayList<>();
            boolean twoWay = random.nextBoolean();
            boolean chords = random.nextBoolean();
            for (int from = 0; from < routers; from++) {
                for (int to = 0; to < routers; to++) {
                    if (to == (from + 1) % routers || (chords && to != from && random.nextInt(5) == 0)) {
                        channels.add(new Channel(from, to));
                        if (twoWay) {
                            channels.add(new Channel(to, from));
                        }
                    }
                }
            }
            int hosts = random.nextBoolean() ? routers : random.nextInt(1, routers + 1);
            Topology topology = new Topology("random", routers, hosts, random.nextInt(1, 4), new int[0], channels);
            List<Integer> senders = someCpus(topology, random);
            List<Integer> receivers = random.nextBoolean() ? senders : someCpus(topology, random);
            search(
                    new ScheduleProblem(
                            topology, ScheduleProblem.Pattern.BROADCAST, random.nextBoolean(), senders, receivers),
                    1,
                    2,
                    2);
        }
    }

    @Test
    void threadsDoNotChangeTheResult() throws IOException {
        ScheduleProblem problem = toAll("torus:6x6", 1, true, 5);
        assertEquals(search(problem, 1, 8, 1).steps(), search(problem, 1, 8, 3).steps());
    }

    @Test
    void tooManyDeliveriesAreRefused() throws IOException {
        ScheduleProblem problem = toAll("ring:4", 300, false, 1200);
        String message = assertThrows(IllegalArgumentException.class, () -> search(problem, 1, 0, 1))
                .toString();
        assertTrue(message.contains("at most 1048576"), message);
    }

    private static List<Integer> someCpus(Topology topology, SplittableRandom random) {
        int certain = random.nextInt(topology.cpus());
        int thirds = random.nextInt(4);
        return IntStream.range(0, topology.cpus())
                .filter(cpu -> cpu == certain || random.nextInt(3) < thirds)
                .boxed()
                .toList();
    }

    private static ScheduleProblem toAll(String name, int perRouter, boolean allPorts, int senders) throws IOException {
        Topology topology = Topologies.of(name, perRouter, List.of());
        List<Integer> cpus = IntStream.range(0, topology.cpus()).boxed().toList();
        return new ScheduleProblem(
                topology, ScheduleProblem.Pattern.BROADCAST, allPorts, cpus.subList(0, senders), cpus);
    }

    private static Search.Result search(ScheduleProblem problem, int bound, int iterations, int threads) {
        Search.Settings settings = new Search.Settings(1, iterations, Duration.ofMinutes(1), threads);
        Search.Result result = Search.run(problem, bound, settings, _ -> {}, () -> false);
        assertEquals(Optional.empty(), ScheduleChecker.fault(problem, result.steps()), problem::toString);
        return result;
    }
}
