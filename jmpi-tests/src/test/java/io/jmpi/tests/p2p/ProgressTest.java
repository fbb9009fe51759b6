package io.jmpi.tests.p2p;

import static io.jmpi.tests.p2p.Checks.LARGE;
import static io.jmpi.tests.p2p.Checks.pattern;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.jmpi.Buf;
import io.jmpi.Mpi;
import io.jmpi.Request;
import io.jmpi.tests.support.Job;
import io.jmpi.tests.support.Transport;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Set;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Once both sides have started, either finishes while the other makes no call at all. A file tells the idle side. */
class ProgressTest {
    @ParameterizedTest
    @CsvSource({"SHM, auto", "SHM, off", "TCP, auto", "SOCKETS, auto"})
    void largeMessageCompletesWhileThePeerComputes(Transport transport, String singleCopy, @TempDir Path folder) {
        Job.of(OneSideIdle.class, 2)
                .transport(transport)
                .setting("jmpi.shm.single-copy", singleCopy)
                .args(folder)
                .run()
                .assertSuccess();
        assertEquals(Set.of("0", "1"), Set.of(folder.toFile().list()));
    }

    static final class OneSideIdle {
        private OneSideIdle() {}

        static void main(String[] args) {
            Mpi.run(world -> {
                for (int idle = 0; idle < 2; idle++) {
                    Path finished = Path.of(args[0], String.valueOf(idle));
                    byte[] data = world.rank() == 0 ? pattern(idle, 8 * LARGE) : new byte[8 * LARGE];
                    if (world.rank() != idle) {
                        Thread.sleep(100);
                    }
                    Request request =
                            world.rank() == 0 ? world.isend(Buf.of(data), 1, 0) : world.irecv(Buf.of(data), 0, 0);
                    while (world.rank() == idle && !Files.exists(finished)) {
                        Thread.sleep(5);
                    }
                    request.await();
                    assertArrayEquals(pattern(idle, data.length), data);
                    if (world.rank() != idle) {
                        Files.createFile(finished);
                    }
                }
            });
        }
    }
}
