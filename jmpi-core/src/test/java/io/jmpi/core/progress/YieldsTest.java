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
        yields.note(now, now + 3 * MILLI);
        now += 3 * MILLI;
        long start = now;
        while (!yields.pay(now)) {
            now += MILLI;
        }
        return (now - start) / MILLI;
    }

    @Test
    void turnsAmongWaitingRanksGoOnPaying() {
        yields.note(0, MILLI / 10);
        assertTrue(yields.pay(MILLI / 10));
        assertFalse(new Yields(true).pay(0));
    }

    @Test
    void thePauseGrowsOnlyWhileSlicesKeepBeingLost() {
        List<Long> pauses = new ArrayList<>();
        for (int i = 0; i < 6; i++) {
            pauses.add(loseASlice());
        }
        now += 2000 * MILLI;
        pauses.add(loseASlice());
        assertEquals(List.of(4L, 16L, 64L, 256L, 1000L, 1000L, 4L), pauses);
    }
}
