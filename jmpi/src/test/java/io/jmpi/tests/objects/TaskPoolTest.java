package io.jmpi.tests.objects;

import static io.jmpi.tests.objects.Checks.assertFails;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Comm;
import io.jmpi.ErrorClass;
import io.jmpi.Mpi;
import io.jmpi.TaskException;
import io.jmpi.TaskPool;
import io.jmpi.junit.MpiTest;
import java.io.IOException;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class TaskPoolTest {
    private static final int HOLD = -1;
    private static final int STARTED_TAG = 1;
    private static final int RELEASE_TAG = 2;

    @MpiTest(ranks = 3)
    void resultsAndFailuresReachTheCaller(Comm world) {
        try (TaskPool<Integer, Object> pool = TaskPool.open(world, TaskPoolTest::square)) {
            assertEquals(world.rank() == 0, pool != null);
            if (pool == null) {
                return;
            }
            assertEquals(Math.max(1, world.size() - 1), pool.workers());
            TaskException failure = assertThrows(TaskException.class, () -> pool.map(List.of(1, -2, 3, -4)));
            assertEquals(IOException.class.getName(), failure.className());
            assertEquals("no square of -2", failure.originalMessage());
            assertEquals(world.size() == 1, failure.rank() == 0);
            assertEquals("square", failure.getStackTrace()[0].getMethodName());
            assertTrue(Stream.of(failure.getStackTrace())
                    .anyMatch(frame -> frame.getMethodName().equals("map")));
            assertEquals(Error.class.getName(), ((TaskException) failure.getCause()).className());

            Throwable unsendable = assertThrows(CompletionException.class, pool.submit(1000)::join)
                    .getCause();
            Checks.assertMentions(assertInstanceOf(TaskException.class, unsendable), "StringBuilder");

            List<Integer> inputs = IntStream.range(0, 100).boxed().toList();
            assertEquals(inputs.stream().map(i -> i * i).toList(), pool.map(inputs));
            assertEquals(
                    81,
                    pool.submit(3)
                            .thenApply(nine -> pool.submit((Integer) nine).join())
                            .join());
        }
    }

    @MpiTest(ranks = 1)
    void oneRankIsEnough(Comm world) {
        resultsAndFailuresReachTheCaller(world);
    }

    private static Object square(int number) throws IOException {
        if (number < 0) {
            throw new IOException("no square of " + number, new Error("the cause"));
        }
        return number == 1000 ? Checks.UNSUPPORTED : number * number;
    }

    /** Returns the worker's rank. For {@link #HOLD} it first reports to rank 0, and waits to be released. */
    private static TaskPool<Integer, Integer> holdingPool(Comm world) {
        return TaskPool.open(world, input -> {
            if (input == HOLD) {
                world.send(new byte[0], 0, STARTED_TAG);
                world.recv(new byte[0], 0, RELEASE_TAG);
            }
            return world.rank();
        });
    }

    @MpiTest(ranks = 3)
    void aFreeWorkerTakesAllThatABusyOneCannot(Comm world) {
        try (TaskPool<Integer, Integer> pool = holdingPool(world)) {
            if (pool != null) {
                CompletableFuture<Integer> slow = pool.submit(HOLD);
                int busy = world.recv(new byte[0], Comm.ANY_SOURCE, STARTED_TAG).source();
                assertEquals(Collections.nCopies(40, 3 - busy), pool.map(Collections.nCopies(40, 0)));
                assertFalse(slow.isDone());
                world.send(new byte[0], busy, RELEASE_TAG);
                assertEquals(busy, slow.join());
            }
        }
    }

    @MpiTest(ranks = 2)
    void closeWaitsForNoTask(Comm world) {
        TaskPool<Integer, Integer> pool = holdingPool(world);
        if (pool != null) {
            CompletableFuture<Integer> running = pool.submit(HOLD);
            CompletableFuture<Integer> queued = pool.submit(HOLD);
            world.recv(new byte[0], 1, STARTED_TAG);
            assertThrows(IllegalStateException.class, () -> {
                try (pool) {
                    throw new IllegalStateException();
                }
            });
            assertTrue(running.isCancelled() && queued.isCancelled());
            assertFails(ErrorClass.COMM, () -> pool.submit(0).join(), "closed");
            world.send(new byte[0], 1, RELEASE_TAG);
        }
        assertEquals(List.of(0, 1), world.allgatherObjects(world.rank()));
    }

    @MpiTest(ranks = 2)
    void aCancelledTaskDoesNotRun(Comm world) {
        try (TaskPool<Integer, Integer> pool = holdingPool(world)) {
            if (pool != null) {
                CompletableFuture<Integer> running = pool.submit(HOLD);
                pool.submit(HOLD).cancel(false); // it would hold the only worker for good
                world.recv(new byte[0], 1, STARTED_TAG);
                world.send(new byte[0], 1, RELEASE_TAG);
                assertEquals(1, running.join());
                assertEquals(1, pool.submit(0).join());
            }
        }
    }

    @Test
    @Timeout(30)
    void theManagerMayLeaveWhileALargeResultIsBeingMade() {
        CountDownLatch started = new CountDownLatch(1);
        CountDownLatch released = new CountDownLatch(2);
        Mpi.runThreads(2, world -> {
            try (TaskPool<Integer, byte[]> pool = TaskPool.open(world, size -> {
                started.countDown();
                try {
                    Thread.sleep(Duration.ofSeconds(20));
                } catch (InterruptedException closed) {
                    Thread.sleep(200);
                }
                return new byte[size];
            })) {
                if (pool != null) {
                    var _ = pool.submit(8 << 20);
                    started.await();
                }
            }
            released.countDown();
        });
        assertEquals(0, released.getCount());
    }
}
