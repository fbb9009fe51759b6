package io.jmpi.tests.profile;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.cli.tune.system.Probe;
import io.jmpi.cli.tune.system.ProbeRank;
import io.jmpi.tests.support.Checkout;
import io.jmpi.tests.support.Command;
import io.jmpi.tests.support.Job;
import io.jmpi.tests.support.Outcome;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@code jmpi tune --system}, as far as it does not depend on how fast anything is. */
@Tag("process")
class SystemTuningTest {
    @TempDir
    Path folder;

    @Test
    void aBudgetTooShortLeavesAProfileOfDefaults() {
        Outcome outcome = tune("-n", "2").assertSuccess();
        assertTrue(outcome.stdout().contains("Give a longer --budget"), outcome::toString);
        Outcome use = Command.jmpiexec("--dry-run", "--profile", folder + "/system.profile", "true")
                .run();
        assertEquals("rank 0 on localhost: true\n", use.stdout(), use::toString);
    }

    @Test
    void refusesAProgram() {
        Outcome outcome = tune("-n", "2", "Heat.java").assertFailure();
        assertTrue(outcome.stderr().contains("--system takes no program"), outcome::toString);
    }

    @Test
    void ranksTimeEveryCollective() {
        List<Probe> probes =
                Probe.all(3).stream().filter(probe -> probe.bytes() <= 32).toList();
        // The ranks stop after twice this time, so a slow machine gets through as well.
        Outcome outcome = Command.jmpiexec("-n", "3", "-cp", Job.locationOf(ProbeRank.class))
                .append(ProbeRank.class.getName(), "3000000000")
                .append(probes.stream().map(Probe::word).toArray(String[]::new))
                .run()
                .assertSuccess();
        assertEquals(Set.copyOf(probes), ProbeRank.results(outcome.stdout()).keySet());
    }

    private Outcome tune(String... launcherOptions) {
        return Command.of(Checkout.file("bin/jmpi"), "tune", "--system", "--budget", "2s")
                .append("--output", folder.toString(), "--", "jmpiexec")
                .append(launcherOptions)
                .run();
    }
}
