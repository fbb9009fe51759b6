package io.jmpi.tests.collectives;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.jmpi.Buf;
import io.jmpi.Mpi;
import io.jmpi.Op;
import io.jmpi.tests.support.Requires;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Every algorithm that a setting offers gives the results of a sequential reference. */
@Timeout(180)
class AlgorithmsTest {
    /** Job n forces the nth algorithm of each operation that has so many, and cuts data into small pieces. */
    static List<Map<String, String>> jobs() {
        List<Map<String, String>> jobs = new ArrayList<>();
        for (Operation operation : Operation.values()) {
            List<String> algorithms = operation.algorithms();
            for (int n = 0; n < algorithms.size(); n++) {
                if (n == jobs.size()) {
                    jobs.add(new TreeMap<>(Map.of("jmpi.collective.piece", "128")));
                }
                jobs.get(n).put(operation.setting(), algorithms.get(n));
            }
        }
        return jobs;
    }

    @ParameterizedTest
    @MethodSource("jobs")
    void on1To17Ranks(Map<String, String> settings) {
        for (int ranks = 1; ranks <= 17; ranks++) {
            Mpi.runThreads(ranks, settings, world -> {
                for (int seed = 0; seed < (Requires.ALL ? 4 : 1); seed++) {
                    Sweep.runForced(world, settings, 100L * seed + world.size());
                }
            });
        }
    }

    static Stream<String> allreduces() {
        return Operation.ALLREDUCE.algorithms().stream();
    }

    /** The terms span many orders of magnitude, so another order of additions would round differently. */
    @ParameterizedTest
    @MethodSource("allreduces")
    void anAllreduceGivesTheSameBitsOnEveryRankAndInEveryRun(String algorithm) {
        int ranks = 7;
        for (int count : new int[] {20, 9000}) {
            Queue<double[]> results = new ConcurrentLinkedQueue<>();
            for (int run = 0; run < 3; run++) {
                int late = 2 * run;
                Mpi.runThreads(ranks, Map.of(Operation.ALLREDUCE.setting(), algorithm), world -> {
                    double[] data = terms(world.rank(), count);
                    Thread.sleep(world.rank() == late ? 10 : 0);
                    world.allreduce(Buf.of(data), Op.SUM);
                    results.add(data);
                });
            }
            assertEquals(3 * ranks, results.size());
            results.forEach(result -> assertArrayEquals(results.element(), result));
            double[] sums = new double[count];
            IntStream.range(0, ranks)
                    .mapToObj(rank -> terms(rank, count))
                    .forEach(terms -> Arrays.setAll(sums, i -> sums[i] + terms[i]));
            assertArrayEquals(sums, results.element(), 1e-6);
        }
    }

    private static double[] terms(int rank, int count) {
        Random random = new Random(rank);
        return IntStream.range(0, count)
                .mapToDouble(_ -> Math.scalb(random.nextGaussian(), random.nextInt(-20, 20)))
                .toArray();
    }
}
