package io.jmpi.tune.ensemble;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.tune.placement.Slots;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.function.Executable;

class EnsembleTest {
    private static final Parameter ALGORITHM = Parameter.choice("algorithm", List.of("tree", "chain", "star"), "tree");
    private static final Parameter PIECE = Parameter.doubling("piece", 1, 8, 2).onlyWhen("algorithm", "chain");
    private static final Space WIDE = new Space(List.of(
            ALGORITHM,
            PIECE,
            Parameter.linear("x", 0, 99, 1, 0),
            Parameter.linear("y", 0, 99, 1, 0),
            Parameter.permutation("order", new int[] {0, 1, 2, 3, 4, 5, 6, 7})));

    /** Zero at x = 70, y = 20 and the reversed order. Some trials fail or are cut short. */
    private static Score bowl(Configuration configuration) {
        if (configuration.get("algorithm").equals("star")) return Score.failed();
        double cost = Math.hypot(
                Integer.parseInt(configuration.get("x")) - 70, Integer.parseInt(configuration.get("y")) - 20);
        int[] order = configuration.order("order");
        for (int i = 0; i < order.length; i++) cost += Math.abs(order[i] - (7 - i));
        return cost > 90 ? Score.cutShort(90) : Score.finished(cost);
    }

    private static List<Proposal> run(Ensemble ensemble, int trials, Function<Configuration, Score> objective) {
        List<Proposal> proposals = new ArrayList<>();
        while (proposals.size() < trials) {
            Optional<Proposal> next = ensemble.ask();
            if (next.isEmpty()) break;
            proposals.add(next.get());
            ensemble.tell(next.get(), objective.apply(next.get().configuration()));
        }
        return proposals;
    }

    @Test
    void triesEachDistinctConfigurationOnceAndThenEnds() {
        Slots slots = new Slots(new int[] {4, 4}, 8);
        Space space = new Space(
                List.of(ALGORITHM, PIECE, Parameter.permutation("mapping", slots.identity(), slots::canonical)));
        List<Function<Configuration, Score>> objectives =
                List.of(configuration -> Score.finished(configuration.hashCode()), _ -> Score.failed());
        for (Function<Configuration, Score> objective : objectives) {
            List<Proposal> proposals = run(new Ensemble(space, 1), 1000, objective);
            // 8 ranks split into halves in 35 ways.
            assertEquals((1 + 4 + 1) * 35, proposals.size());
            assertEquals(
                    proposals.size(),
                    proposals.stream().map(Proposal::configuration).distinct().count());
        }
        assertEquals(
                1,
                run(new Ensemble(new Space(List.of()), 1), 9, _ -> Score.finished(1))
                        .size());
    }

    @Test
    void seedsGoFirstAndOnce() {
        Ensemble ensemble = new Ensemble(WIDE, 1);
        ensemble.seed(WIDE.defaults(), "defaults");
        ensemble.seed(WIDE.defaults().with("piece", "8"), "inactive");
        ensemble.seed(new Configuration(Map.of("algorithm", "chain")), "hint");
        assertEquals(new Proposal(WIDE.defaults(), "defaults"), ensemble.ask().orElseThrow());
        assertEquals(
                new Proposal(WIDE.defaults().with("algorithm", "chain").with("piece", "2"), "hint"),
                ensemble.ask().orElseThrow());
    }

    @Test
    void aResumedSearchGoesOnAsItWouldHave() {
        List<Proposal> whole = run(new Ensemble(WIDE, 7), 80, EnsembleTest::bowl);
        Ensemble resumed = new Ensemble(WIDE, 7);
        for (Proposal proposal : whole.subList(0, 33)) resumed.tell(proposal, bowl(proposal.configuration()));
        assertEquals(whole.subList(33, 80), run(resumed, 47, EnsembleTest::bowl));
        assertNotEquals(whole, run(new Ensemble(WIDE, 8), 80, EnsembleTest::bowl));
    }

    @Test
    void allTechniquesTakePartAndNearTheOptimumDespiteFailures() {
        Ensemble ensemble = new Ensemble(WIDE, 1);
        assertEquals(
                Set.of(
                        "random",
                        "differential-evolution",
                        "uniform-mutation",
                        "normal-mutation",
                        "nelder-mead",
                        "swap",
                        "inversion",
                        "order-crossover",
                        "partially-mapped-crossover"),
                run(ensemble, 200, EnsembleTest::bowl).stream()
                        .map(Proposal::technique)
                        .collect(Collectors.toSet()));
        double cost = bowl(ensemble.best().orElseThrow()).cost();
        assertTrue(cost < 8, "cost " + cost);
    }

    @Test
    void onlyAFinishedTrialIsBest() {
        Ensemble ensemble = new Ensemble(WIDE, 1);
        run(ensemble, 1, _ -> Score.failed());
        run(ensemble, 1, _ -> Score.cutShort(1));
        assertEquals(Optional.empty(), ensemble.best());
        Proposal first = run(ensemble, 9, _ -> Score.finished(5)).getFirst();
        assertEquals(Optional.of(first.configuration()), ensemble.best());
    }

    @Test
    void theBanditFollowsItsFormulaAndForgets() {
        Bandit bandit = new Bandit();
        for (boolean newBest : new boolean[] {true, false, true}) bandit.add("a", newBest);
        bandit.add("b", false);
        assertEquals(2.0 * (1 + 3) / (3 * 4) + 0.05 * Math.sqrt(2 * 2 / 3.0), bandit.score("a"), 1e-12);
        assertEquals(0.05 * 2, bandit.score("b"), 1e-12);
        for (int trial = 0; trial < 499; trial++) bandit.add("c", false);
        assertEquals(Double.POSITIVE_INFINITY, bandit.score("a"));
        assertTrue(bandit.score("b") < 1);
    }

    @Test
    void scalesIncludeTheDefault() {
        assertEquals(
                List.of("4", "6", "8", "16"), Parameter.doubling("n", 4, 20, 6).values());
        assertEquals(
                List.of("-1", "0", "2", "5"), Parameter.linear("n", -1, 6, 3, 0).values());
    }

    @Test
    void badInputNamesItsCause() {
        refused("there are two parameters named algorithm", () -> new Space(List.of(ALGORITHM, ALGORITHM)));
        refused("piece depends on algorithm, which must come before it", () -> new Space(List.of(PIECE, ALGORITHM)));
        refused(
                "there is no parameter named z",
                () -> WIDE.complete(WIDE.defaults().with("z", "1")));
        refused(
                "x has no value '100'; its values are 0 to 99",
                () -> WIDE.complete(WIDE.defaults().with("x", "100")));
        refused(
                "order must hold each of 0 to 7 once",
                () -> WIDE.complete(WIDE.defaults().with("order", "0,0")));
        refused("n has more than 100000 values", () -> Parameter.linear("n", Long.MIN_VALUE, Long.MAX_VALUE, 1, 0));
    }

    private static void refused(String message, Executable action) {
        assertEquals(
                message, assertThrows(IllegalArgumentException.class, action).getMessage());
    }
}
