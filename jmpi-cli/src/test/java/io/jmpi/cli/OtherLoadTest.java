package io.jmpi.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.api.Test;

class OtherLoadTest {
    @Test
    void onlyAFifthOrMoreIsTooBusy() {
        assertEquals("other processes take 19% of the processors' time", new OtherLoad(0.19).text());
        assertTrue(new OtherLoad(0.2).text().contains("too busy to measure"));
        assertEquals("unknown", new OtherLoad(-1).text());
    }
}
