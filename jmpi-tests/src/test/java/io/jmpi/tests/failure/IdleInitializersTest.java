package io.jmpi.tests.failure;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Mpi;
import io.jmpi.MpiSession;
import io.jmpi.tests.support.Job;
import io.jmpi.tests.support.Transport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A class whose static initializer meets a full heap stays broken, so the ticks of an idle rank must run none. */
@Tag("process")
class IdleInitializersTest {
    @ParameterizedTest
    @CsvSource({"SHM, 1", "SHM, 2", "OWN_TCP, 2", "TCP, 2"})
    void anIdleTickRunsNoStaticInitializer(Transport transport, int ranks, @TempDir Path folder) throws IOException {
        Job.of(Idle.class, ranks)
                .transport(transport)
                // Without the AOT cache, which holds some classes ready initialized.
                .jvmOptions("-Xlog:class+init:file=" + folder.resolve("%p.log"), "-Xshare:auto")
                .args(folder)
                .run()
                .assertSuccess();
        for (int rank = 0; rank < ranks; rank++) {
            List<String> byHelper = Files.readAllLines(folder.resolve(Integer.toString(rank))).stream()
                    .filter(line -> line.matches(".* Initializing .* by thread \"jmpi-helper-\\d+-0\""))
                    .toList();
            assertTrue(byHelper.stream().anyMatch(line -> line.contains("/PeerWatch'")), byHelper::toString);
            assertEquals(
                    List.of(),
                    byHelper.stream()
                            .filter(line -> !line.contains("(no method)"))
                            .toList());
        }
    }

    /** Saves the JVM's log as it is before any rank leaves, which would give the other's helper work. */
    static final class Idle {
        private Idle() {}

        static void main(String[] args) throws IOException, InterruptedException {
            Path folder = Path.of(args[0]);
            try (MpiSession session = Mpi.init()) {
                Path log = folder.resolve(ProcessHandle.current().pid() + ".log");
                // A sample for stalls is the rarest work of a tick.
                while (!Files.readString(log).contains("/StallDetector$1'")) {
                    Thread.sleep(50);
                }
                Thread.sleep(200);
                // Read first: the new file lets the other rank leave.
                Files.write(folder.resolve(Integer.toString(session.world().rank())), Files.readAllBytes(log));
                for (int rank = 0; rank < session.world().size(); rank++) {
                    while (!Files.exists(folder.resolve(Integer.toString(rank)))) {
                        Thread.sleep(10);
                    }
                }
            }
        }
    }
}
