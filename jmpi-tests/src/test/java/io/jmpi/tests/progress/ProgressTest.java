package io.jmpi.tests.progress;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.jmpi.tests.support.Job;
import io.jmpi.tests.support.Outcome;
import io.jmpi.tests.support.Requires;
import io.jmpi.tests.support.Transport;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("process")
class ProgressTest {
    private static final int BYTES = 64 << 20;

    @TempDir
    Path folder;

    @ParameterizedTest
    @CsvSource({
        "SHM, auto, on-demand", "SHM, off, on-demand", "OWN_TCP, auto, on-demand", "TCP, auto, on-demand",
        "SHM, auto, dedicated", "SHM, off, dedicated", "OWN_TCP, auto, dedicated", "TCP, auto, dedicated"
    })
    void operationsCompleteWhileARankIsAway(Transport transport, String singleCopy, String mode) {
        Requires.longFormsIf(mode.equals("dedicated") && !(transport == Transport.SHM && singleCopy.equals("auto")));
        Job job = job(transport, singleCopy, mode).args(folder, BYTES, "progress");
        assertLines(OneRankAway.SCENARIOS, " progressed", job.run());
    }

    @Test
    void theyDoByDefaultOnSocketsToo() {
        Job job = Job.of(OneRankAway.class, 2).transport(Transport.SOCKETS).args(folder, BYTES / 8, "progress");
        assertLines(OneRankAway.SCENARIOS, " progressed", job.run());
    }

    /** The receive, and the allreduce in both forms. This shows that the tests above can fail. */
    @ParameterizedTest
    @CsvSource({"SHM", "TCP"})
    void withoutProgressTheyStallUntilTheRankCalls(Transport transport) {
        assertLines(
                3,
                " stalled",
                job(transport, "auto", "none").args(folder, BYTES, "stall").run());
    }

    private static Job job(Transport transport, String singleCopy, String mode) {
        return Job.of(OneRankAway.class, 4)
                .transport(transport)
                .setting("jmpi.shm.single-copy", singleCopy)
                .setting("jmpi.progress", mode);
    }

    private static void assertLines(int expected, String ending, Outcome outcome) {
        long lines = outcome.assertSuccess()
                .stdout()
                .lines()
                .filter(line -> line.endsWith(ending))
                .count();
        assertEquals(expected, lines, outcome::toString);
    }
}
