package io.jmpi.cli.tune.system;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.profile.Profile;
import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The measurements that {@code jmpi tune --system} makes. */
class ProbeTest {
    @Test
    void everyProbeMakesARule() {
        Map<String, String> rules = new HashMap<>();
        Probe.all(8).forEach(probe -> rules.put(probe.key(8), "auto"));
        assertEquals(Probe.all(8).size(), Profile.of(rules).entries().size());
        assertTrue(rules.containsKey("jmpi.collective.bcast[257..2k][ranks 6..11]"), rules::toString);
    }
}
