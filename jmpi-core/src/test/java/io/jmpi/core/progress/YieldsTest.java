package io.jmpi.core.progress;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class YieldsTest {
    private static final long MILLI = 1_000_000;

    private final Yields yields = new Yields(false);
    private long now;

    /** Returns for how many milliseconds yields then do not pay. */
    private long loseASlice() {
        now += 3 * MILLI;
        yields.noteLast(3 * MILLI, now);
        long start = now;
        while (!yields.pay(now)) {
            now += MILLI;
        }
        return (now - start) / MILLI;
    }

    @Test
    void turnsAmongWaitingRanksGoOnPaying() {
        yields.noteLast(MILLI / 10, MILLI / 10);
        assertTrue(yields.pay(MILLI / 10));
        assertFalse(new Yields(true).pay(0));
    }

    @Test
    void thePauseGrowsWhileWaitsKeepBeingLost() {
        List<Long> pauses = new ArrayList<>();
        for (int i = 0; i < 8; i++) {
            pauses.add(loseASlice());
        }
        assertEquals(List.of(0L, 0L, 0L, 24L, 48L, 72L, 96L, 96L), pauses);
    }

    @Test
    void aFewLostWaitsAmongManyCauseNoPause() {
        for (int step = 0; step < 100; step++) {
            assertEquals(0, loseASlice() + loseASlice() + loseASlice());
            for (int waits = 0; waits < 30; waits++) {
                yields.noteLast(MILLI / 100, now);
            }
        }
    }
}
