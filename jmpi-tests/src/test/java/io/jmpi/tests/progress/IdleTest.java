package io.jmpi.tests.progress;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Comm;
import io.jmpi.Mpi;
import io.jmpi.tests.support.Job;
import io.jmpi.tests.support.Requires;
import io.jmpi.tests.support.Transport;
import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("process")
class IdleTest {
    @ParameterizedTest
    @CsvSource({"SHM", "OWN_TCP", "TCP"})
    void aBlockedRankSleepsAndWakesOnlyAFewTimesASecond(Transport transport) {
        Job.of(Blocked.class, 2)
                .transport(transport)
                .args(Requires.ALL ? 10 : 2)
                .run()
                .assertSuccess();
    }

    /** Rank 0 blocks in a receive and rank 1 in a barrier. Each counts how often Linux wakes that thread and jmpi's. */
    static final class Blocked {
        /** The tick, and over a network the signs of life in both directions. One tick of 50 ms alone makes 20. */
        private static final int MOST_WAKE_UPS_A_SECOND = 14;

        /** The first may hold the start of the wait. */
        private static final int WINDOWS = 4;

        private Blocked() {}

        /** A thread that polls never sleeps, and so is never woken: it shows as running instead. */
        private record Sample(long wakeUps, int threads, int running) {}

        static void main(String[] args) {
            Mpi.run(world -> run(world, Integer.parseInt(args[0])));
        }

        private static void run(Comm world, int seconds) throws Exception {
            world.barrier();
            Runnable call = world.rank() == 0 ? () -> world.recv(new byte[1 << 21], 1, 0) : world::barrier;
            FutureTask<Boolean> blocked = new FutureTask<>(call, true);
            Thread.ofPlatform().daemon().name("jmpi-blocked").start(blocked);
            Thread.sleep(1500);
            long wakeUps = 0;
            boolean idle = false;
            for (int i = 0; i < WINDOWS && !idle; i++) {
                Sample before = sample();
                Thread.sleep(1000L * seconds);
                Sample after = sample();
                assertTrue(after.threads() >= 2, "neither the blocked thread nor a helper was found");
                wakeUps = after.wakeUps() - before.wakeUps();
                idle = wakeUps <= (long) MOST_WAKE_UPS_A_SECOND * seconds && after.running() == 0;
            }
            assertFalse(blocked.isDone());
            assertTrue(idle, "a thread runs, or they woke " + wakeUps + " times in " + seconds + " s");
            // Neither releases the other before both have counted.
            world.send(new byte[0], 1 - world.rank(), 1);
            world.recv(new byte[0], 1 - world.rank(), 1);
            if (world.rank() == 0) {
                world.barrier();
            } else {
                world.send(new byte[1 << 21], 0, 0);
            }
            blocked.get();
        }

        private static Sample sample() throws IOException {
            long wakeUps = 0;
            int threads = 0;
            int running = 0;
            try (DirectoryStream<Path> tasks = Files.newDirectoryStream(Path.of("/proc/self/task"))) {
                for (Path task : tasks) {
                    try {
                        List<String> status = Files.readAllLines(task.resolve("status"));
                        if (field(status, "Name:").startsWith("jmpi-")) {
                            threads++;
                            running += field(status, "State:").startsWith("R") ? 1 : 0;
                            wakeUps += Long.parseLong(field(status, "voluntary_ctxt_switches:"));
                        }
                    } catch (IOException _) {
                        // A compiler thread has ended, before its file was opened or before it was read.
                    }
                }
            }
            return new Sample(wakeUps, threads, running);
        }

        private static String field(List<String> status, String name) {
            return status.stream()
                    .filter(line -> line.startsWith(name))
                    .map(line -> line.substring(name.length()).strip())
                    .findFirst()
                    .orElseThrow();
        }
    }
}
