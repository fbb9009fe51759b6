package io.jmpi.tests.window;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.tests.cluster.Launchers;
import io.jmpi.tests.support.Job;
import io.jmpi.tests.support.Outcome;
import io.jmpi.tests.support.Requires;
import io.jmpi.tests.support.SideBySide;
import io.jmpi.tests.support.Transport;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Closing a window, a file or an arena waits while a peer may still come, and throws once none can. */
@Timeout(150)
@Tag("process")
class ClosingTest {
    @ParameterizedTest
    @CsvSource({"SHM", "OWN_TCP", "TCP"})
    void aCloseWaitsForAPeerThatMayComeAndThrowsIfThatWaitsForIt(Transport transport, @TempDir Path folder) {
        Requires.longFormsIf(transport != Transport.SHM);
        SideBySide.run(
                () -> {
                    Outcome outcome =
                            job("late", 6, folder).transport(transport).run().assertSuccess();
                    long reports = outcome.stderr()
                            .lines()
                            .filter(line -> line.contains("has waited for 10 s to close"))
                            .count();
                    assertEquals(3, reports, outcome::toString);
                    assertTrue(
                            outcome.stderr().contains("blocked in close at " + Closings.class.getName()),
                            outcome::toString);
                },
                () -> job("caught", 3, folder).transport(transport).run().assertSuccess());
    }

    @Test
    void anExceptionSurfacesUnderAnyLauncher(@TempDir Path folder) {
        SideBySide.run(
                () -> assertSurfaces(job("uncaught", 4, folder).run()),
                () -> assertSurfaces(Launchers.HYDRA
                        .job(Closings.class, 4, "uncaught", folder.toString())
                        .run()),
                () -> job("another thread", 2, folder).run().assertSuccess());
    }

    private static void assertSurfaces(Outcome outcome) {
        String errors = outcome.assertFailure().stderr();
        assertTrue(errors.contains("rank 1 failed: java.lang.IllegalStateException: the cause"), outcome::toString);
        assertEquals(
                1, errors.lines().filter(line -> line.contains(" failed: ")).count(), outcome::toString);
        assertFalse(errors.contains("deadlock"), outcome::toString);
    }

    private static Job job(String program, int ranks, Path folder) {
        return Job.of(Closings.class, ranks).args(program, folder);
    }
}
