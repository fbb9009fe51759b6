package io.jmpi.tests.objects;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Comm;
import io.jmpi.ErrorClass;
import io.jmpi.Mpi;
import io.jmpi.MpiException;
import io.jmpi.Similarity;
import io.jmpi.TaskException;
import io.jmpi.TaskPool;
import io.jmpi.tests.support.Job;
import io.jmpi.tests.support.Outcome;
import io.jmpi.tests.support.Transport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Pools whose ranks die, or whose tasks never end. */
@Tag("process")
class SurvivingPoolTest {
    private static final int POISON = -1;
    private static final int THROW = -2;

    private static Job surviving(Class<?> main, int ranks) {
        return Job.of(main, ranks).setting("jmpi.survive", "on");
    }

    private static void assertPrints(String expected, Job job) {
        Outcome outcome = job.run().assertSuccess();
        assertEquals(expected, outcome.stdout(), outcome::toString);
        assertFalse(outcome.stderr().contains("unfinished"), outcome::toString);
    }

    private static void die() {
        Runtime.getRuntime().halt(137);
    }

    private static int square(int number) {
        if (number == POISON) {
            die();
        } else if (number == THROW) {
            throw new IllegalArgumentException();
        }
        return number * number;
    }

    private static void assertOnlyThePoisonFails(TaskPool<Integer, Integer> pool, String text) {
        CompletableFuture<Integer> poisoned = pool.submit(POISON);
        List<Integer> inputs = IntStream.range(0, 20).boxed().toList();
        assertEquals(inputs.stream().map(i -> i * i).toList(), pool.map(inputs));
        MpiException failure = assertInstanceOf(MpiException.class, causeOf(poisoned));
        assertEquals(ErrorClass.PROC_FAILED, failure.errorClass());
        assertTrue(failure.toString().contains(text), failure::toString);
    }

    private static Throwable causeOf(CompletableFuture<?> future) {
        return assertInstanceOf(
                Throwable.class,
                assertThrows(CompletionException.class, future::join).getCause());
    }

    @Test
    void aPoisonousTaskFailsOnlyItsOwnFuture() {
        assertPrints("done\n", surviving(Poisoned.class, 5).setting("jmpi.pool.attempts", "2"));
    }

    static final class Poisoned {
        private Poisoned() {}

        static void main() {
            Mpi.run(world -> {
                if (world.rank() == 1) {
                    die();
                }
                try (TaskPool<Integer, Integer> pool = TaskPool.open(world, SurvivingPoolTest::square)) {
                    if (pool != null) {
                        manage(world, pool);
                    }
                }
            });
        }

        private static void manage(Comm world, TaskPool<Integer, Integer> pool) {
            assertEquals(3, pool.workers());
            assertOnlyThePoisonFails(pool, "2 workers have died while running this task; that is the limit");
            assertEquals(1, pool.workers());
            int last = assertInstanceOf(TaskException.class, causeOf(pool.submit(THROW)))
                    .rank();
            assertEquals(
                    Similarity.IDENTICAL, world.failed().compare(world.group().exclude(0, last)));

            assertOnlyThePoisonFails(pool, "1 worker has died while running this task; no worker is left");
            assertEquals(
                    0,
                    assertInstanceOf(TaskException.class, causeOf(pool.submit(THROW)))
                            .rank());
            assertEquals(1, pool.workers());
            IO.println("done");
        }
    }

    @Test
    void workersThrowIfTheManagerDies() {
        assertPrints("thrown twice\n".repeat(2), surviving(Orphans.class, 3));
    }

    /** One worker is idle at the death, and the other in a long task. */
    static final class Orphans {
        private Orphans() {}

        static void main() {
            Mpi.run(world -> {
                TaskPool.Task<Integer, Integer> task = input -> {
                    world.send(new int[0], 0, 0);
                    Thread.sleep(Duration.ofHours(1));
                    return input;
                };
                if (world.rank() == 0) {
                    TaskPool<Integer, Integer> pool = TaskPool.open(world, task);
                    var _ = pool.submit(0);
                    world.recv(new int[0], Comm.ANY_SOURCE, 0);
                    die();
                }
                for (int attempt = 0; attempt < 2; attempt++) {
                    MpiException failure = assertThrows(MpiException.class, () -> TaskPool.open(world, task));
                    assertEquals(ErrorClass.PROC_FAILED, failure.errorClass());
                    assertEquals(0, failure.peer().orElseThrow());
                }
                IO.println("thrown twice");
            });
        }
    }

    @Test
    void aStuckTaskIsNoDeadlockAndDoesNotKeepTheJobAlive() {
        assertPrints("closed\n", Job.of(Stuck.class, 2).setting("jmpi.check", "on"));
    }

    static final class Stuck {
        private Stuck() {}

        static void main() {
            Mpi.run(world -> {
                try (TaskPool<Integer, Integer> pool = TaskPool.open(world, Stuck::neverEnd)) {
                    if (pool == null) {
                        return;
                    }
                    // Longer than a deadlock takes to be found.
                    assertInstanceOf(
                            TimeoutException.class, causeOf(pool.submit(0).orTimeout(4, TimeUnit.SECONDS)));
                }
                IO.println("closed");
            });
        }

        private static int neverEnd(int input) {
            new Semaphore(0).acquireUninterruptibly();
            return input;
        }
    }

    @ParameterizedTest
    @EnumSource(names = {"SHM", "OWN_TCP"})
    void everyResultArrivesOnceWhileHalfTheWorkersAreKilled(Transport transport) {
        assertPrints(
                "10000 results, 3 workers\n",
                surviving(Decimated.class, 7).transport(transport).args(System.nanoTime()));
    }

    /** Rank 0 kills a worker each time that a random number of results has arrived. The argument is the seed. */
    static final class Decimated {
        private static final int TASKS = 10_000;
        private static final int LAST_KILL = 9_000;

        private Decimated() {}

        static void main(String[] arguments) {
            Mpi.run(world -> {
                List<Long> pids = world.gatherObjects(ProcessHandle.current().pid(), 0);
                try (TaskPool<Integer, int[]> pool = TaskPool.open(world, Decimated::resultOf)) {
                    if (pool != null) {
                        manage(
                                pool,
                                new ArrayList<>(pids.subList(1, pids.size())),
                                new Random(Long.parseLong(arguments[0])));
                    }
                }
            });
        }

        /** Some results are long, so that a death can cut one off. */
        private static int lengthOf(int input) {
            return input % 100 == 0 ? 200_000 : 1;
        }

        private static int[] resultOf(int input) {
            LockSupport.parkNanos(100_000);
            return IntStream.generate(() -> input).limit(lengthOf(input)).toArray();
        }

        private static void manage(TaskPool<Integer, int[]> pool, List<Long> workers, Random random) {
            Collections.shuffle(workers, random);
            List<Integer> moments = random.ints(0, LAST_KILL)
                    .distinct()
                    .limit(workers.size() / 2)
                    .boxed()
                    .toList();
            AtomicInteger arrived = new AtomicInteger();
            List<CompletableFuture<int[]>> futures = new ArrayList<>();
            for (int input = 0; input < TASKS; input++) {
                futures.add(pool.submit(input).whenComplete((_, _) -> {
                    int victim = moments.indexOf(arrived.getAndIncrement());
                    if (victim >= 0) {
                        ProcessHandle.of(workers.get(victim)).orElseThrow().destroyForcibly();
                    }
                }));
            }
            for (int input = 0; input < TASKS; input++) {
                int expected = input;
                int[] result = futures.get(input).join();
                assertEquals(lengthOf(input), result.length);
                assertTrue(IntStream.of(result).allMatch(value -> value == expected));
            }
            while (pool.workers() > workers.size() - moments.size()) {
                LockSupport.parkNanos(1_000_000);
            }
            IO.println(arrived + " results, " + pool.workers() + " workers");
        }
    }
}
