package io.jmpi.bench;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.function.DoubleUnaryOperator;
import org.junit.jupiter.api.Test;

class FormulasTest {
    private static final double EXACT = 1e-9;

    private static double search(DoubleUnaryOperator totalWith) {
        return Overlap.search(100, computation -> new Overlap.Sample(100, totalWith.applyAsDouble(computation)));
    }

    @Test
    void overlapIsTheComputationLessWhatItAdded() {
        assertEquals(75, Overlap.percent(200, 160, 210), EXACT);
        assertEquals(0, Overlap.percent(200, 10, 215), EXACT);
        assertEquals(100, Overlap.percent(200, 200, 190), EXACT);
    }

    @Test
    void overlapComesFromTheLastComputationBelowTheLimit() {
        assertEquals(0, search(computation -> 100 + computation), EXACT);
        assertEquals(100, search(computation -> Math.max(100, computation)), EXACT);
        assertEquals(65, search(computation -> 35 + Math.max(65, computation)), EXACT);
        // The total is 108 for a computation of 20, and 112 for one of 30.
        assertEquals(12, search(computation -> 100 + 0.4 * computation), EXACT);
    }

    @Test
    void progressIsTheShareOfTheWaitThatTheDelayRemoved() {
        assertEquals(75, new Progress(8_000, 50_000, 2_000).percent().orElseThrow(), EXACT);
        assertEquals(100, new Progress(8_000, 50_000, 0).percent().orElseThrow(), EXACT);
        assertEquals(0, new Progress(8_000, 50_000, 9_000).percent().orElseThrow(), EXACT);
    }

    @Test
    void anOperationThatEndsInItsStartHasNoProgressFigure() {
        assertTrue(new Progress(40, 50_000, 40).percent().isEmpty());
    }
}
