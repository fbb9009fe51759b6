package io.jmpi.tests.objects;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Mpi;
import io.jmpi.MpiException;
import io.jmpi.TaskException;
import io.jmpi.TaskPool;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tasks that are given up while they run. The ranks are threads, so the test sees into the tasks. */
@Timeout(30)
class PoolInterruptsTest {
    private enum Work {
        NONE,
        BRIEF,
        SLEEP,
        FAIL_ONCE_ANOTHER_SLEEPS,
        IGNORE_INTERRUPTS
    }

    private final Semaphore started = new Semaphore(0);
    private final Semaphore interrupted = new Semaphore(0);
    private final Semaphore released = new Semaphore(0);
    private final AtomicReference<Thread> runner = new AtomicReference<>();

    private interface Manager {
        void use(TaskPool<Work, Boolean> pool) throws Exception;
    }

    /** Returns whether its thread is interrupted at the end. */
    private boolean perform(Work work) throws InterruptedException {
        runner.set(Thread.currentThread());
        switch (work) {
            case NONE -> {}
            case BRIEF -> LockSupport.parkNanos(100_000);
            case SLEEP -> sleep();
            case FAIL_ONCE_ANOTHER_SLEEPS -> {
                started.acquire();
                throw new IllegalStateException();
            }
            case IGNORE_INTERRUPTS -> {
                started.release();
                released.acquireUninterruptibly();
            }
        }
        return Thread.currentThread().isInterrupted();
    }

    private void sleep() {
        started.release();
        try {
            Thread.sleep(Duration.ofMinutes(1));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            interrupted.release();
        }
    }

    private void run(int ranks, Map<String, String> settings, Manager manager) {
        Mpi.runThreads(ranks, settings, world -> {
            try (TaskPool<Work, Boolean> pool = TaskPool.open(world, this::perform)) {
                if (pool != null) {
                    manager.use(pool);
                }
            }
        });
    }

    private CompletableFuture<Boolean> start(TaskPool<Work, Boolean> pool, Work work) throws InterruptedException {
        CompletableFuture<Boolean> future = pool.submit(work);
        started.acquire();
        return future;
    }

    @ParameterizedTest
    @CsvSource({
        "1, jmpi.check, off",
        "2, jmpi.check, off",
        "2, jmpi.check, on",
        "2, jmpi.survive, on",
        "2, jmpi.progress, none",
        "2, jmpi.unexpected-budget, 0"
    })
    void everyEarlyEndInterruptsTheTask(int ranks, String setting, String value) throws InterruptedException {
        run(ranks, Map.of(setting, value), pool -> {
            assertTrue(start(pool, Work.SLEEP).cancel(false));
            assertTrue(start(pool, Work.SLEEP).complete(true));
            assertTrue(start(pool, Work.SLEEP).completeAsync(() -> true).join());
            // The action needs the only worker, which is free only if the interrupt comes first.
            assertFalse(start(pool, Work.SLEEP)
                    .orTimeout(10, TimeUnit.MILLISECONDS)
                    .exceptionally(_ -> pool.submit(Work.NONE).join())
                    .join());
            assertEquals(4, interrupted.drainPermits());
            var _ = start(pool, Work.SLEEP);
        });
        interrupted.acquire();
        assertTrue(runner.get().join(Duration.ofSeconds(10)), "the pool has left a thread behind");
    }

    @Test
    void mapInterruptsTheRestWhenOneFails() {
        run(3, Map.of(), pool -> {
            assertThrows(TaskException.class, () -> pool.map(List.of(Work.FAIL_ONCE_ANOTHER_SLEEPS, Work.SLEEP)));
            assertTrue(interrupted.tryAcquire(10, TimeUnit.SECONDS));
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void anInterruptNeverReachesALaterTask(int ranks) {
        Random random = new Random(ranks);
        run(ranks, Map.of(), pool -> {
            for (int round = 0; round < 500; round++) {
                CompletableFuture<Boolean> doomed = pool.submit(Work.BRIEF);
                CompletableFuture<Boolean> next = pool.submit(Work.BRIEF);
                LockSupport.parkNanos(random.nextInt(300_000));
                doomed.cancel(true);
                assertFalse(next.join(), "round " + round);
            }
        });
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void aStuckTaskDoesNotKeepTheJobAlive(int ranks) throws InterruptedException {
        run(
                ranks,
                Map.of("jmpi.check", "on"),
                pool -> assertFalse(start(pool, Work.IGNORE_INTERRUPTS).isDone()));
        assertTrue(runner.get().isAlive() && runner.get().isDaemon());
        released.release();
        assertTrue(runner.get().join(Duration.ofSeconds(10)));
    }

    @Test
    void aJobThatFailsInterruptsItsTasks() throws InterruptedException {
        IllegalStateException failure = new IllegalStateException("the pool stays open");
        RuntimeException thrown = assertThrows(
                RuntimeException.class,
                () -> Mpi.runThreads(2, world -> {
                    TaskPool<Work, Boolean> pool = TaskPool.open(world, this::perform);
                    if (pool != null) {
                        var _ = start(pool, Work.SLEEP);
                        throw failure;
                    }
                }));
        assertTrue(thrown.equals(failure) || failure.equals(thrown.getCause()), thrown::toString);
        assertTrue(interrupted.tryAcquire(10, TimeUnit.SECONDS));
    }

    @ParameterizedTest
    @ValueSource(strings = {"on-demand", "none"})
    void anIdleWorkerHidesNoDeadlock(String progress) {
        MpiException failure = assertThrows(
                MpiException.class,
                () -> Mpi.runThreads(2, Map.of("jmpi.progress", progress), world -> {
                    try (TaskPool<Work, Boolean> pool = TaskPool.open(world, this::perform)) {
                        if (pool != null) {
                            assertFalse(pool.submit(Work.NONE).join());
                            world.recv(new int[1], 1, 0);
                        }
                    }
                }));
        Checks.assertMentions(failure, "deadlock");
    }
}
