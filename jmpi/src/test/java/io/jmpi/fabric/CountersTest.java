package io.jmpi.fabric;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.jmpi.core.bootstrap.Bootstrap;
import io.jmpi.core.bootstrap.Bootstraps;
import io.jmpi.core.settings.Settings;
import java.util.Map;
import org.junit.jupiter.api.Test;

class CountersTest {
    /** Programs read this counter whatever the device is, and soft-iWARP carries only packets. */
    @Test
    void aWireOfOnlyPacketsHasPulledNothing() {
        Settings settings = new Settings(Map.of(), Map.of());
        Bootstrap bootstrap = Bootstraps.forThreads(1).getFirst();
        RecordingSink rank = new RecordingSink(new MemoryNetwork(1, () -> 0).open(settings, bootstrap, 7));
        assertEquals(0, rank.counter("fabric.bytes.pulled"));
    }
}
