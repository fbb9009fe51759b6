package io.jmpi.tune.sweep;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.jmpi.core.schedule.Collective;
import io.jmpi.tune.simulation.Costs;
import io.jmpi.tune.topology.Topology;
import java.io.IOException;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The defaults between hosts against the simulator. The small layouts always run, and the whole sweep is a long form. */
class SweepTest {
    private static final int MOST_RANKS = Boolean.getBoolean("jmpitest.all") ? Grid.MOST_RANKS : 8;

    /** On larger layouts, some points are too dear to decide. */
    private static final int MOST_RANKS_ALL_DECIDED = 64;

    @Test
    void noDefaultIsMoreThanAFifthBehind() throws IOException {
        Notebook notebook = new Notebook(null);
        List<Verdict> failed = Grid.swept(MOST_RANKS).stream()
                .map(point -> Verdict.of(point, notebook))
                .filter(verdict -> verdict.point().layout().ranks() <= MOST_RANKS_ALL_DECIDED
                        ? !verdict.isWithin()
                        : verdict.isBehind())
                .toList();
        assertEquals(List.of(), failed);
    }

    @Test
    void aPoorChoiceIsFoundBehind() throws IOException {
        Point point = new Point(Costs.ETHERNET, Collective.BCAST, new Layout(8, 1), 8 << 20);
        Verdict verdict = Verdict.of(point, "binomial", new Notebook(null));
        assertTrue(verdict.isBehind() && !verdict.isWithin(), verdict::toString);
    }

    /** The sweep skips algorithms by their bounds, and takes a time without contention for the simulator's where that is exact. */
    @Test
    void boundsHoldInTheSimulator() throws IOException {
        Notebook notebook = new Notebook(null);
        Set<Boolean> exactness = new HashSet<>();
        List<Layout> layouts = List.of(new Layout(5, 1), new Layout(3, 3), new Layout(18, 1));
        for (Point point : Grid.drawn(layouts, new Random(3))) {
            for (String algorithm : Contest.algorithms(point.collective())) {
                String where = point + " " + algorithm;
                double time = new Contender(point, algorithm, notebook)
                        .simulate(Double.POSITIVE_INFINITY, Long.MAX_VALUE)
                        .seconds();
                Workload workload = new Workload(point, algorithm);
                IntStream.range(0, point.layout().ranks()).forEach(workload::add);
                Topology topology = point.layout().network(point.costs()).topology();
                Timing bound = UncontendedRun.of(new PackedSchedules(point, algorithm), point.costs(), topology);
                assertTrue(workload.seconds() <= time * (1 + 1e-9), where);
                assertTrue(bound.seconds() <= time * (1 + 1e-9), where);
                assertTrue(!bound.exact() || bound.seconds() >= time * (1 - 1e-9), where);
                exactness.add(bound.exact());
            }
        }
        assertEquals(Set.of(false, true), exactness);
    }

    @ParameterizedTest
    @CsvSource({
        "ALLTOALL, pairwise, 45, 1",
        "ALLTOALL, pairwise, 4, 12",
        "ALLGATHER, direct, 23, 1",
        "ALLREDUCE, direct-blocks, 11, 3",
        "REDUCE_SCATTER, pairwise, 23, 1",
        "BCAST, scatter-allgather, 6, 4",
        "ALLTOALL, pairwise, 181, 1",
        "ALLTOALL, pairwise, 48, 4"
    })
    void estimatesAreNearTheSimulator(Collective collective, String algorithm, int hosts, int perHost)
            throws IOException {
        assumeTrue(hosts * perHost <= Math.max(MOST_RANKS, MOST_RANKS_ALL_DECIDED), "a long form");
        for (Costs costs : Grid.NETWORKS) {
            Point point = new Point(costs, collective, new Layout(hosts, perHost), 32 << 10);
            Contender contender = new Contender(point, algorithm, new Notebook(null));
            double exact =
                    contender.simulate(Double.POSITIVE_INFINITY, Long.MAX_VALUE).seconds();
            assertEquals(1, contender.estimate().seconds() / exact, 0.07, point::toString);
        }
    }

    /** A ring of 100,000 ranks would take 200,000 steps, where the largest swept one takes 8,000. */
    @Test
    void aFarLargerJobTakesNoStepForEachRank() {
        for (Costs costs : Grid.NETWORKS) {
            for (Collective collective : List.of(Collective.BCAST, Collective.ALLREDUCE)) {
                for (Layout layout : List.of(new Layout(100_000, 1), new Layout(1600, 64))) {
                    String algorithm = new Point(costs, collective, layout, 4 << 20).defaultAlgorithm();
                    assertFalse(
                            algorithm.matches("ring|chain|circuit|scatter-allgather|direct.*|star"),
                            layout + " " + algorithm);
                }
            }
        }
    }
}
