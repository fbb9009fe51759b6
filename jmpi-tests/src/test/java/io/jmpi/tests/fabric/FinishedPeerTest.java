package io.jmpi.tests.fabric;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Mpi;
import io.jmpi.MpiException;
import io.jmpi.tests.support.Job;
import io.jmpi.tests.support.Transport;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A peer that finishes before any exchange is told from one that dies. */
@Tag("process")
class FinishedPeerTest {
    @ParameterizedTest
    @EnumSource(names = {"OWN_TCP", "TCP", "TCP_LIBFABRIC2"})
    void onlyASendThatItMustMatchFails(Transport transport, @TempDir Path folder) {
        Job.of(Latecomer.class, 3)
                .transport(transport)
                .setting("jmpi.fabric.connect-timeout", "1000")
                .args(folder)
                .run()
                .assertSuccess();
    }

    @Test
    void underAnotherLauncherItSaysGoodbyeToAll() {
        Job.of(Strangers.class, 1)
                .transport(Transport.TCP)
                .setting("jmpi.fabric.connect-timeout", "1")
                .run()
                .assertSuccess();
    }

    /** Rank 0 turns to the others when they have closed their sessions. */
    static final class Latecomer {
        private Latecomer() {}

        static void main(String[] args) throws Exception {
            Path folder = Path.of(args[0]);
            AtomicInteger rank = new AtomicInteger();
            Mpi.run(world -> {
                rank.set(world.rank());
                if (world.rank() == 0) {
                    while (!Files.exists(folder.resolve("1")) || !Files.exists(folder.resolve("2"))) {
                        Thread.sleep(10);
                    }
                    sendToFinished(world);
                }
            });
            Files.createFile(folder.resolve(rank.toString()));
        }

        private static void sendToFinished(Comm world) {
            MpiException error = assertThrows(MpiException.class, () -> world.ssend(Buf.of(new int[1]), 1, 0));
            assertTrue(error.getMessage().contains("the peer has already finished"), error::toString);
            // This one is still queued when the session closes.
            world.send(new int[1], 2, 0);
        }
    }

    /** Rank 1 finishes and rank 2 dies. */
    static final class Strangers {
        private Strangers() {}

        static void main() {
            try (Endpoints job = new Endpoints(3)) {
                Endpoints.Rank survivor = job.rank(0);
                job.runUntil("part", job.rank(1).transport::leave);
                job.rank(1).close();
                job.rank(2).close();
                assertTrue(survivor.transport.hasLeft(1));
                assertNull(job.loss());

                survivor.awaited.set(1, 3);
                job.runUntil("miss the dead rank", () -> survivor.loss != null);
                assertTrue(survivor.loss.contains("no connection"), survivor.loss);
                assertFalse(survivor.transport.hasLeft(2));
            }
        }
    }
}
