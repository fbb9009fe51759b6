package io.jmpi.tune.ensemble;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The search against the true optimum and against random search. Neither is given the defaults to start from. */
class SearchQualityTest {
    private static final boolean ALL = Boolean.getBoolean("jmpitest.all");
    private static final int SEEDS = 20;

    static List<String> topologies() {
        return ALL ? List.of("torus:4x4", "mesh:4x4", "ring:16") : List.of("torus:4x4");
    }

    @ParameterizedTest
    @MethodSource("topologies")
    void comesWithinThreePercentInATenthOfTheTrials(String topology) {
        SimulatedSpaces program = new SimulatedSpaces(topology);
        Space space = SimulatedSpaces.small();
        List<Double> all =
                SimulatedSpaces.enumerate(space).stream().map(program::seconds).toList();
        double goal = 1.03 * Collections.min(all);
        int tenth = all.size() / 10;
        double[] searched = sorted(seed -> trialsUntil(goal, curve(space, program, seed, tenth, goal)));
        double[] drawn = sorted(seed -> {
            List<Double> shuffled = new ArrayList<>(all);
            Collections.shuffle(shuffled, new Random(seed));
            return trialsUntil(goal, shuffled);
        });
        System.out.printf(
                "%s: %d of %d within 3%%; trials needed: %s, at random %s%n",
                topology,
                all.stream().filter(seconds -> seconds <= goal).count(),
                all.size(),
                summary(searched, tenth),
                summary(drawn, tenth));
        assertEquals(SEEDS, within(searched, tenth), Arrays.toString(searched));
        assertTrue(median(searched) < median(drawn));
    }

    @ParameterizedTest
    @MethodSource("topologies")
    void beatsRandomSearchOverAllMappings(String topology) {
        SimulatedSpaces program = new SimulatedSpaces(topology);
        Space space = SimulatedSpaces.large();
        List<Integer> budgets = ALL ? List.of(30, 100, 200) : List.of(50);
        int most = budgets.getLast();
        List<List<Double>> searched = new ArrayList<>();
        List<List<Double>> drawn = new ArrayList<>();
        for (int seed = 0; seed < SEEDS; seed++) {
            Random random = new Random(seed);
            searched.add(curve(space, program, seed, most, 0));
            Stream<Configuration> draws = Stream.generate(() -> space.random(random));
            drawn.add(draws.limit(most).map(program::seconds).toList());
        }
        for (int trials : budgets) {
            IntToDoubleFunction ours =
                    seed -> Collections.min(searched.get(seed).subList(0, trials));
            IntToDoubleFunction theirs = seed -> Collections.min(drawn.get(seed).subList(0, trials));
            long wins = IntStream.range(0, SEEDS)
                    .filter(seed -> ours.applyAsDouble(seed) < theirs.applyAsDouble(seed))
                    .count();
            System.out.printf(
                    "%s, %d trials: median %.3f ms, at random %.3f ms; better for %d of %d seeds%n",
                    topology, trials, 1e3 * median(sorted(ours)), 1e3 * median(sorted(theirs)), wins, SEEDS);
            // An equal search would win 15 of 20 by luck in 2% of cases.
            if (trials == most) assertTrue(wins >= 15, wins + " wins");
        }
    }

    /** The time of each trial, until one reaches the goal. */
    private static List<Double> curve(Space space, SimulatedSpaces program, int seed, int trials, double goal) {
        Ensemble ensemble = new Ensemble(space, seed);
        List<Double> times = new ArrayList<>();
        while (times.size() < trials && (times.isEmpty() || times.getLast() > goal)) {
            Proposal proposal = ensemble.ask().orElseThrow();
            times.add(program.seconds(proposal.configuration()));
            ensemble.tell(proposal, Score.finished(times.getLast()));
        }
        return times;
    }

    private static double trialsUntil(double goal, List<Double> times) {
        for (int trial = 0; trial < times.size(); trial++) {
            if (times.get(trial) <= goal) return trial + 1;
        }
        return Double.POSITIVE_INFINITY;
    }

    private static double[] sorted(IntToDoubleFunction ofSeed) {
        return IntStream.range(0, SEEDS).mapToDouble(ofSeed).sorted().toArray();
    }

    private static double median(double[] sorted) {
        return (sorted[SEEDS / 2 - 1] + sorted[SEEDS / 2]) / 2;
    }

    private static long within(double[] trials, int limit) {
        return Arrays.stream(trials).filter(needed -> needed <= limit).count();
    }

    private static String summary(double[] trials, int limit) {
        return "median %.1f, most %.0f, %d seeds within %d"
                .formatted(median(trials), trials[SEEDS - 1], within(trials, limit), limit);
    }
}
