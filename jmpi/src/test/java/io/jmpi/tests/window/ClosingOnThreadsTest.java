package io.jmpi.tests.window;

import io.jmpi.Mpi;
import java.nio.file.Path;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Closing a window, a file or an arena, among ranks that are threads. */
@Timeout(150)
class ClosingOnThreadsTest {
    @ParameterizedTest
    @ValueSource(strings = {"gone", "interrupted", "lost write", "lost write, never closed", "refused access"})
    void amongThreads(String program, @TempDir Path folder) {
        if (program.endsWith("never closed")) {
            Closings.assertNoSpace(() -> Mpi.runThreads(2, world -> Closings.run(world, program, folder)));
        } else {
            Mpi.runThreads(2, world -> Closings.run(world, program, folder));
        }
    }
}
