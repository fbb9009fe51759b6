package io.jmpi.tests.examples;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.tests.support.Command;
import io.jmpi.tests.support.Outcome;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("process")
class ExamplesTest {
    @Test
    void helloSpeaksOnEveryRank() {
        Outcome outcome =
                Command.jmpiexec("-n", "2", "examples/Hello.java").run().assertSuccess();
        assertEquals(
                List.of("Hello from rank 0 of 2", "Hello from rank 1 of 2", "The ranks add up to 1"),
                outcome.stdout().lines().sorted().toList());
    }

    /** Four plates, each with another edge hot, add up to one that is at 100 degrees all over. So each has a quarter. */
    @ParameterizedTest
    @ValueSource(strings = {"1", "4"})
    void heatSettlesAtAQuarterOfTheHotEdge(String ranks) {
        Outcome outcome = Command.jmpiexec("-n", ranks, "examples/Heat.java", "7", "400")
                .run()
                .assertSuccess();
        assertEquals("7 x 7 plate after 400 steps: mean temperature 25.000000\n", outcome.stdout());
    }

    @Test
    void heatExplainsItsArguments() {
        Outcome outcome =
                Command.jmpiexec("-n", "2", "examples/Heat.java", "wide").run();
        assertEquals(2, outcome.exitCode(), outcome::toString);
        assertTrue(outcome.stderr().contains("usage: Heat.java"), outcome::toString);
    }
}
