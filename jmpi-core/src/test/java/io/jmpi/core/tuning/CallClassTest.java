package io.jmpi.core.tuning;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.core.profile.Finding;
import io.jmpi.core.schedule.Algorithm;
import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Collective;
import io.jmpi.core.schedule.Hosts;
import io.jmpi.core.schedule.Planner;
import io.jmpi.core.settings.Settings;
import java.lang.reflect.Proxy;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.function.ToLongBiFunction;
import org.junit.jupiter.api.Test;

/** One rank's view, with times that follow from a model of each algorithm. */
class CallClassTest {
    private static final Algorithm USUAL = new Algorithm("usual", 0);
    private static final Algorithm OTHER = new Algorithm("other", 0);
    private static final Algorithm THIRD = new Algorithm("third", 0);
    private static final Algorithm OTHER_IN_PIECES = new Algorithm("other", 8192);
    private static final long MILLISECOND = 1_000_000;
    private static final Call CALL =
            new Call(Collective.BCAST, 0, new Hosts(new int[] {0, 0, 1}, false), 0, 1000, 1, true, true, null, null);

    private final Tuner tuner = new Tuner(new Settings(Map.of(), Map.of()));
    private final Map<Algorithm, Integer> uses = new HashMap<>();
    private int barriers;
    private List<Algorithm> variants = List.of();

    private final CallClass calls = new CallClass(tuner, planner(), new Agreeing() {
        @Override
        public void barrier() {
            barriers++;
        }

        @Override
        public void maximize(long[] values) {}
    });

    private Planner planner() {
        return (Planner) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {Planner.class},
                (_, method, _) -> method.getName().equals("contenders") ? List.of(USUAL, OTHER, THIRD) : variants);
    }

    /** The model gets an algorithm, and how often it has been used before. */
    private void run(int count, ToLongBiFunction<Algorithm, Integer> nanos) {
        for (int call = 0; call < count; call++) {
            Algorithm algorithm = Objects.requireNonNullElse(calls.prepare(CALL), USUAL);
            calls.count(nanos.applyAsLong(algorithm, uses.merge(algorithm, 1, Integer::sum) - 1));
        }
    }

    private Finding finding() {
        assertEquals(1, tuner.findings().size());
        return tuner.findings().getFirst();
    }

    @Test
    void theFastestWinsAndAFarSlowerOneIsTriedOnce() {
        run(100, (algorithm, _) -> (algorithm.equals(OTHER) ? 80 : algorithm.equals(USUAL) ? 100 : 900) * MILLISECOND);
        assertEquals(OTHER, calls.winner());
        assertEquals(1, uses.get(THIRD));
        assertTrue(barriers <= 10, barriers + " barriers");
        assertEquals(
                "jmpi.collective.bcast[513..1024][ranks 3][hosts 2]", finding().key());
        assertEquals(
                List.of("usual", "other", "third"),
                List.copyOf(finding().nanos().keySet()));
    }

    @Test
    void longCallsGetFewTrials() {
        run(100, (algorithm, _) -> (algorithm.equals(USUAL) ? 60 : algorithm.equals(OTHER) ? 75 : 61) * MILLISECOND);
        assertEquals(Map.of(USUAL, 94, OTHER, 2, THIRD, 4), uses);
    }

    @Test
    void aTieGoesToTheDefaultWhichStillGetsARule() {
        run(100, (algorithm, _) -> (algorithm.equals(USUAL) ? 100 : 98) * MILLISECOND);
        assertEquals("usual", finding().algorithm());
        assertTrue(finding().isFinal());
    }

    @Test
    void anAlgorithmIsNotDroppedWhileItWarmsUp() {
        run(
                100,
                (algorithm, used) -> algorithm.equals(OTHER)
                        ? MILLISECOND + ((128 * MILLISECOND) >> Math.min(used, 40))
                        : 2 * MILLISECOND);
        assertEquals(OTHER, calls.winner());
    }

    @Test
    void anAlgorithmThatIsCompiledLateWinsALaterRace() {
        ToLongBiFunction<Algorithm, Integer> model =
                (algorithm, used) -> (!algorithm.equals(OTHER) ? 10 : used < 4 ? 30 : 5) * MILLISECOND;
        run(100, model);
        assertEquals(USUAL, calls.winner());
        run(20_000, model);
        assertEquals("other", finding().algorithm());
        assertTrue(barriers < 100, barriers + " barriers");
    }

    @Test
    void aDroppedAlgorithmReturnsIfTheLeaderWasOnlyLucky() {
        run(100, (algorithm, used) -> (algorithm.equals(OTHER) ? 100 : used < 2 ? 50 : 200) * MILLISECOND);
        assertEquals(OTHER, calls.winner());
    }

    @Test
    void noiseSeldomHidesAGainOfAFifth() {
        int wins = 0;
        for (int seed = 0; seed < 100; seed++) {
            CallClassTest job = new CallClassTest();
            Random random = new Random(seed);
            job.run(
                    100,
                    (algorithm, _) -> (algorithm.equals(THIRD) ? 80 : 100) * MILLISECOND
                            + random.nextLong(20 * MILLISECOND)
                            + (random.nextInt(10) == 0 ? 100 * MILLISECOND : 0));
            wins += THIRD.equals(job.calls.winner()) ? 1 : 0;
        }
        assertTrue(wins >= 90, wins + " of 100");
    }

    @Test
    void theWinnersPieceSizesRaceNext() {
        variants = List.of(OTHER, OTHER_IN_PIECES);
        run(
                100,
                (algorithm, _) ->
                        (algorithm.equals(OTHER_IN_PIECES) ? 50 : algorithm.equals(OTHER) ? 70 : 100) * MILLISECOND);
        assertEquals("other[piece 8192]", finding().algorithm());
    }

    @Test
    void callsThatTakeNoTimeAreLeftAlone() {
        run(1000, (_, _) -> 0);
        assertEquals(Map.of(USUAL, 1000), uses);
        assertEquals(List.of(), tuner.findings());
    }

    @Test
    void aJobThatEndsInTheFirstRoundKeepsTheDefault() {
        run(4, (algorithm, _) -> (algorithm.equals(OTHER) ? 10 : 100) * MILLISECOND);
        assertEquals("usual", finding().algorithm());
        assertFalse(finding().isFinal());
    }

    @Test
    void aCallThatIsRefusedAndMadeAgainIsPreparedOnce() {
        run(3, (_, _) -> 100 * MILLISECOND);
        assertEquals(calls.prepare(CALL), calls.prepare(CALL));
        assertEquals(2, barriers);
    }
}
