package io.jmpi.tests.simulation;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

/** Shows that a scenario's checks can fail. */
final class Breaks {
    /** The rarest break shows in one seed of a hundred. */
    private static final int MOST_SEEDS = 2000;

    interface Scenario {
        void play(long seed, Mutation mutation);
    }

    private Breaks() {}

    /**
     * Other symptoms may come first, but the check that is meant for the break must fire too. Its seed must fail in the same
     * way again, and pass without the break.
     */
    static void requireCaught(Scenario scenario, Mutation mutation, String symptom) {
        int seed = 0;
        String report = "";
        for (; !report.lines().findFirst().orElse("").contains(symptom); seed++) {
            assertTrue(seed < MOST_SEEDS, mutation + " never showed as: " + symptom);
            try {
                scenario.play(seed, mutation);
            } catch (AssertionError caught) {
                report = String.valueOf(caught.getMessage());
            }
        }
        int failing = seed - 1;
        assertTrue(report.contains("-Djmpitest.seed=" + failing + "\n"), report);
        assertEquals(
                report,
                assertThrows(AssertionError.class, () -> scenario.play(failing, mutation))
                        .getMessage());
        scenario.play(failing, Mutation.NONE);
    }
}
