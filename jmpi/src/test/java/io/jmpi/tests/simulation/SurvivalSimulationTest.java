package io.jmpi.tests.simulation;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;

import io.jmpi.tests.support.Requires;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Real engines that revoke, agree and shrink while ranks die. {@code -Djmpitest.seed=N} replays one seed. */
@Timeout(value = 300, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class SurvivalSimulationTest {
    private static final int SHORT_SEEDS = 300;
    private static final int LONG_SEEDS = 10_000;

    @Test
    void seedsPass() {
        Long seed = Long.getLong("jmpitest.seed");
        if (seed == null) {
            passAndReachEverything(SHORT_SEEDS);
        } else {
            SurvivalSimulation.of(seed, Mutation.NONE).trace.forEach(System.out::println);
        }
    }

    @Test
    @Timeout(value = 1800, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void tenThousandSeedsPass() {
        Requires.longForms();
        passAndReachEverything(LONG_SEEDS);
    }

    private static void passAndReachEverything(int seeds) {
        Set<String> unreached = new TreeSet<>(List.of("no failure", "4 rounds", "8 rounds", "12 rounds"));
        unreached.addAll(List.of("revocation with no death", "finishing at once", "work after a loss", "frame lost"));
        unreached.addAll(List.of("link fails", "even split", "uneven split", "one side goes on"));
        unreached.addAll(List.of("peer died", "peer lost", "minority stops", "outcast stops"));
        unreached.addAll(List.of("PROC_FAILED in a collective", "PROC_FAILED on a board"));
        unreached.addAll(List.of("REVOKED in a collective", "REVOKED on a board"));
        unreached.addAll(List.of("wildcard recv", "wildcard probe", "wildcard claim", "failures acknowledged"));
        unreached.addAll(List.of("EAGER", "MORE", "ANNOUNCE", "DATA", "CANCELLED", "pulled", "pull failed"));
        unreached.addAll(List.of("data packet", "split", "persistent bcast"));
        unreached.addAll(List.of("progress on-demand", "progress dedicated", "progress none"));
        for (String call : List.of("agree", "shrink")) {
            for (String step : Marksman.STEPS) {
                unreached.add(Marksman.target(false, step, call));
                unreached.add(Marksman.target(Marksman.rootReaches(step), step, call));
            }
        }
        for (int seed = 0; seed < seeds; seed++) {
            unreached.removeAll(SurvivalSimulation.of(seed, Mutation.NONE).reached);
        }
        assertEquals(Set.of(), unreached, "what no seed reached");
    }

    @Test
    void aSeedGivesTheSameTraceTwice() {
        List<Run.Event> previous = List.of();
        for (int seed = 0; seed < 20; seed++) {
            List<Run.Event> trace = SurvivalSimulation.of(seed, Mutation.NONE).trace;
            assertNotEquals(previous, trace);
            assertEquals(trace, SurvivalSimulation.of(seed, Mutation.NONE).trace, "seed " + seed);
            previous = trace;
        }
    }

    @ParameterizedTest
    @CsvSource({
        "FORGE_HOLDING, decided differently: agree",
        "FORGE_HOLDING, decided differently: shrink",
        "FORGE_HOLDING, rounds to agree",
        "BLANK_OFFER, which survives",
        "DROP_REVOKED, never heard of the revocation",
        "DROP_REVOKED, hangs",
        "SKIP_VOTE, both sides go on",
        "FLIP_BIT, wrong data",
        "DROP_CREDIT, bytes of credit"
    })
    void aBrokenRecoveryIsCaughtAndItsSeedReplays(Mutation mutation, String symptom) {
        Breaks.requireCaught(SurvivalSimulation::of, mutation, symptom);
    }
}
