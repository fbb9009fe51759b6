package io.jmpi.tests.pitfalls;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Mpi;
import io.jmpi.MpiSession;
import io.jmpi.Op;
import io.jmpi.tests.support.Checkout;
import io.jmpi.tests.support.Command;
import io.jmpi.tests.support.Job;
import io.jmpi.tests.support.Outcome;
import io.jmpi.tests.support.Requires;
import io.jmpi.tests.support.Running;
import io.jmpi.tests.support.Transport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Ways of starting and ending a job that hang, crash or lose the exit code under other MPI libraries. */
@Tag("process")
class JobPitfallsTest {
    private static final String FAULT = "the program's own fault";

    @ParameterizedTest
    @CsvSource({"throwInRun", "throwAfterInit"})
    void aThrowEndsTheJobThoughAnExecutorLives(String scenario) {
        Outcome outcome = Job.of(Program.class, 3)
                .args(scenario)
                .command()
                .timeout(Duration.ofSeconds(40))
                .run();
        assertEquals(1, outcome.exitCode(), outcome::toString);
        assertEquals(
                1, outcome.stderr().lines().filter(line -> line.contains(FAULT)).count(), outcome::toString);
        assertTrue(outcome.stderr().contains("rank 1"), outcome::toString);
    }

    @ParameterizedTest
    @CsvSource({"exit, 3", "abort, 4"})
    void theExitCodeReachesTheShell(String scenario, int code) {
        Outcome outcome = Job.of(Program.class, 2).args(scenario).run();
        assertEquals(code, outcome.exitCode(), outcome::toString);
    }

    @ParameterizedTest
    @EnumSource(names = {"SHM", "OWN_TCP", "TCP"})
    void oneThreadStartsAndAnotherFinishes(Transport transport) {
        Job job = Job.of(Program.class, 2).transport(transport).args("changeThreads");
        assertEquals("2\n", job.run().assertSuccess().stdout());
    }

    @Test
    void plainJavaIsOneRank() {
        Outcome outcome = Command.of(Checkout.plainJvm("-cp", Job.wholeClassPath(), Program.class.getName(), "count"))
                .run();
        assertEquals("1\n", outcome.assertSuccess().stdout());
        assertEquals("", outcome.stderr());
    }

    /** Of an odd number, one rank gets the smaller half. */
    @Test
    void twoRanksGetHalfTheProcessorsEach() {
        int all = Runtime.getRuntime().availableProcessors();
        String total = Job.of(Program.class, 2)
                .args("processors")
                .run()
                .assertSuccess()
                .stdout();
        assertTrue(Math.abs(Integer.parseInt(total.strip()) - all) <= Math.max(1, all / 4), total + " of " + all);
    }

    @Test
    void manyShortJobsRunTwoAtOnceAndLeaveNothing(@TempDir Path folder) {
        Command job = Job.of(Program.class, 8)
                .setting("jmpi.shm.directory", folder.toString())
                .jvmOptions("-XX:TieredStopAtLevel=1")
                .args("count")
                .command()
                .env("TMPDIR", folder.toString());
        for (int pair = 0; pair < (Requires.ALL ? 100 : 1); pair++) {
            try (Running one = job.start();
                    Running other = job.start()) {
                assertEquals("8\n", one.await().assertSuccess().stdout());
                assertEquals("8\n", other.await().assertSuccess().stdout());
            }
            assertEquals(List.of(), List.of(folder.toFile().list()));
        }
    }

    @Test
    void sharedMemoryGrowsLinearly(@TempDir Path folder) {
        int many = Requires.ALL ? 64 : 20;
        long few = sharedKibibytes(10, folder);
        long more = sharedKibibytes(many, folder);
        IO.println("shared KiB: " + few + " for 10 ranks, " + more + " for " + many);
        assertTrue(few > 0 && more <= 1.1 * few * many / 10, few + " and " + more);
    }

    private static long sharedKibibytes(int ranks, Path folder) {
        Job job = Job.of(Program.class, ranks)
                .transport(Transport.SHM)
                .setting("jmpi.shm.directory", folder.toString())
                .jvmOptions("-XX:TieredStopAtLevel=1")
                .args("shared");
        return Long.parseLong(job.run().assertSuccess().stdout().strip());
    }

    static final class Program {
        private Program() {}

        static void main(String[] args) throws Exception {
            switch (args[0]) {
                case "throwAfterInit" -> failBesideAnExecutor(Mpi.init().world());
                case "changeThreads" -> {
                    MpiSession session = onNewThread(Mpi::init);
                    print(session.world(), onNewThread(() -> session.world().allreduce(1, Op.SUM)));
                    onNewThread(Executors.callable(session::close));
                }
                default -> Mpi.run(world -> run(world, args[0]));
            }
        }

        private static void run(Comm world, String scenario) throws IOException {
            switch (scenario) {
                case "throwInRun" -> failBesideAnExecutor(world);
                case "count" -> print(world, world.allreduce(1, Op.SUM));
                case "processors" ->
                    print(world, world.allreduce(Runtime.getRuntime().availableProcessors(), Op.SUM));
                case "shared" -> {
                    world.alltoall(Buf.of(new long[100 * world.size()]));
                    print(world, mappedKibibytes(System.getProperty("jmpi.shm.directory")));
                }
                default -> {
                    if (world.rank() == 1 && scenario.equals("exit")) {
                        System.exit(3);
                    } else if (world.rank() == 1) {
                        world.abort(4);
                    }
                    world.barrier();
                }
            }
        }

        private static void failBesideAnExecutor(Comm world) {
            CompletableFuture.runAsync(() -> {}, Executors.newFixedThreadPool(1))
                    .join();
            if (world.rank() == 1) {
                throw new IllegalStateException(FAULT);
            }
            world.barrier();
        }

        /** Every rank maps all of the host's shared memory. */
        private static long mappedKibibytes(String folder) throws IOException {
            return Files.readAllLines(Path.of("/proc/self/maps")).stream()
                            .filter(line -> line.contains(folder))
                            .map(line -> line.split("[- ]", 3))
                            .mapToLong(
                                    ends -> Long.parseUnsignedLong(ends[1], 16) - Long.parseUnsignedLong(ends[0], 16))
                            .sum()
                    >> 10;
        }

        private static void print(Comm world, long value) {
            if (world.rank() == 0) {
                IO.println(value);
            }
        }

        private static <T> T onNewThread(Callable<T> work) throws Exception {
            FutureTask<T> task = new FutureTask<>(work);
            Thread.ofPlatform().start(task).join();
            return task.get();
        }
    }
}
