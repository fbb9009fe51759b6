package io.jmpi.tests.files;

import static io.jmpi.tests.files.FilesTest.RANKS;
import static io.jmpi.tests.files.FilesTest.names;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.jmpi.tests.files.FilesTest.Ranks;
import io.jmpi.tests.support.Job;
import io.jmpi.tests.support.Outcome;
import io.jmpi.tests.support.Requires;
import io.jmpi.tests.support.Transport;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The checks of {@link FilesTest} between processes. */
@Tag("process")
class FilesProcessesTest {
    @ParameterizedTest
    @EnumSource(names = {"SHM", "OWN_TCP", "TCP"})
    void holdsBetweenProcesses(Transport transport, @TempDir Path folder) {
        Requires.longFormsIf(transport != Transport.SHM);
        Outcome outcome = Job.of(Ranks.class, RANKS)
                .transport(transport)
                .args(folder)
                .run()
                .assertSuccess();
        assertEquals(names(), outcome.stdout().lines().toList());
    }
}
