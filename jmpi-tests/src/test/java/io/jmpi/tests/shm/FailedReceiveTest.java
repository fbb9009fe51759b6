package io.jmpi.tests.shm;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Mpi;
import io.jmpi.MpiException;
import io.jmpi.Request;
import io.jmpi.core.comm.Communicator;
import io.jmpi.tests.support.Command;
import io.jmpi.tests.support.Job;
import io.jmpi.tests.support.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** A receive that has failed gives its buffer back for good, whatever its sender is doing. */
@Tag("process")
class FailedReceiveTest {
    private static final int LONGS = 1 << 20;

    @ParameterizedTest
    @ValueSource(strings = {"slow", "stop", "die"})
    void aSenderCaughtInItsWriteLeavesTheBufferAlone(String how, @TempDir Path folder) {
        // The shell hides the sender's end from the launcher.
        Outcome outcome = Command.jmpiexec("-n", "2", "sh", "-c", "\"$@\"; test $PMI_RANK = 1 || sleep 100", "sh")
                .append(CopyWatcher.buildIn(folder).rank(Caught.class))
                .env("HOLD_WRITE", how)
                .env("HELD_FILE", folder.resolve("held").toString())
                .timeout(Duration.ofSeconds(60))
                .run();
        assertTrue(outcome.stdout().contains("overwritten: 0\n"), outcome::toString);
    }

    @Test
    void anInterruptedOrTimedOutWaitIsNoFailure() {
        Job.of(Impatient.class, 2).run().assertSuccess();
    }

    static final class Caught {
        private Caught() {}

        static void main() throws Exception {
            Comm world = Mpi.init().world();
            Path held = Path.of(System.getenv("HELD_FILE"));
            Path over = held.resolveSibling("over");
            long sender = world.bcastObject(ProcessHandle.current().pid(), 0);
            long[] data = new long[LONGS];
            if (world.rank() == 0) {
                sendUntilRefused(world, data, over);
                Runtime.getRuntime().halt(0);
            }
            // The receiver may copy a whole message by itself.
            Request receive = world.irecv(Buf.of(data), 0, 0);
            while (!Files.exists(held)) {
                receive = receive.test() ? world.irecv(Buf.of(data), 0, 0) : receive;
                Thread.sleep(1);
            }
            ((Communicator) world).membership().context().engine.abort("the test says so");
            assertThrows(MpiException.class, receive::await);
            Arrays.fill(data, -1);
            String how = System.getenv("HOLD_WRITE");
            if (how.equals("stop")) {
                new ProcessBuilder("sh", "-c", "kill -CONT " + sender).start().waitFor();
            }
            while (!how.equals("die") && !Files.exists(over)) {
                Thread.sleep(1);
            }
            IO.println("overwritten: "
                    + Arrays.stream(data).filter(value -> value != -1).count());
            Runtime.getRuntime().halt(0);
        }

        private static void sendUntilRefused(Comm world, long[] data, Path over) throws IOException {
            try {
                while (true) {
                    world.send(data, 1, 0);
                }
            } catch (MpiException refused) {
                assertTrue(refused.toString().contains("the peer failed"), refused::toString);
                Files.createFile(over);
            }
        }
    }

    static final class Impatient {
        private Impatient() {}

        static void main() {
            Mpi.run(world -> {
                long[] data = new long[LONGS];
                if (world.rank() == 0) {
                    Arrays.fill(data, 7);
                    world.barrier();
                    world.send(data, 1, 0);
                    return;
                }
                Request receive = world.irecv(Buf.of(data), 0, 0);
                assertFalse(receive.await(Duration.ZERO));
                Thread.currentThread().interrupt();
                assertThrows(MpiException.class, receive::await);
                assertTrue(Thread.interrupted());
                world.barrier();
                receive.await();
                assertEquals(7L * LONGS, Arrays.stream(data).sum());
            });
        }
    }
}
