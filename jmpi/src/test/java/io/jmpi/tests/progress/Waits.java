package io.jmpi.tests.progress;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.Op;
import io.jmpi.Request;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** Waits of rank 1 that have gone to sleep. Rank 0 does its part only when rank 1 lets it. */
final class Waits {
    private static final int VIRTUAL_THREADS = 10_000;
    private static final int GO = 30_000;
    private static final int[] LARGE = IntStream.range(0, 1 << 19).toArray();

    private final Comm world;

    private record Task<T>(Thread thread, FutureTask<T> result) {
        static <T> Task<T> start(Thread.Builder kind, Callable<T> work) {
            FutureTask<T> result = new FutureTask<>(work);
            return new Task<>(kind.start(result), result);
        }

        void awaitSleep() throws InterruptedException {
            while (thread.getState() != Thread.State.WAITING && thread.getState() != Thread.State.TIMED_WAITING) {
                assertFalse(result.isDone(), "the wait ended early");
                Thread.sleep(1);
            }
        }

        T get() throws Exception {
            return result.get(30, TimeUnit.SECONDS);
        }
    }

    Waits(Comm world) {
        this.world = world;
    }

    void run() throws Exception {
        virtualThreadsWaitWithoutCarriers();
        for (Thread.Builder kind : List.of(Thread.ofPlatform().daemon(), Thread.ofVirtual())) {
            int[] data = world.rank() == 0 ? LARGE.clone() : new int[LARGE.length];
            Buf<int[]> buffer = Buf.of(data);
            survives(kind, () -> world.rank() == 0 ? world.isend(buffer, 1, 0) : world.irecv(buffer, 0, 0));
            assertArrayEquals(LARGE, data);

            Arrays.fill(data, world.rank());
            survives(kind, () -> world.rank() == 1 ? world.isend(buffer, 0, 0) : world.irecv(buffer, 1, 0));
            assertEquals(data.length, Arrays.stream(data).sum());

            survives(kind, () -> world.nonblocking().allreduce(buffer, Op.SUM));
            assertEquals(2 * data.length, Arrays.stream(data).sum());

            defersAnInterrupt(kind, () -> world.allreduce(world.rank() + 20, Op.SUM), 41);
            defersAnInterrupt(kind, this::passLargeMessage, LARGE.length - 1);
        }
    }

    private void virtualThreadsWaitWithoutCarriers() throws Exception {
        if (world.rank() == 0) {
            awaitGo();
            for (int tag = VIRTUAL_THREADS - 1; tag >= 0; tag--) {
                world.send(new int[] {~tag}, 1, tag);
            }
            return;
        }
        List<Task<Integer>> receivers = new ArrayList<>();
        for (int i = 0; i < VIRTUAL_THREADS; i++) {
            int tag = i;
            receivers.add(Task.start(Thread.ofVirtual(), () -> {
                int[] value = new int[1];
                world.recv(value, 0, tag);
                return value[0];
            }));
        }
        for (Task<Integer> receiver : receivers) {
            receiver.awaitSleep();
        }
        Thread.startVirtualThread(this::go).join();
        for (int tag = 0; tag < VIRTUAL_THREADS; tag++) {
            assertEquals(~tag, receivers.get(tag).get());
        }
    }

    /** The request outlives a timeout, and an interrupt of each kind of wait. */
    private void survives(Thread.Builder kind, Supplier<Request> start) throws Exception {
        if (world.rank() == 0) {
            awaitGo();
            start.get().await();
            return;
        }
        Request request = start.get();
        assertFalse(Task.start(kind, () -> request.await(Duration.ofMillis(10))).get());
        List<Runnable> waits =
                List.of(request::await, () -> request.await(Duration.ofHours(1)), () -> Request.awaitAny(request));
        for (Runnable wait : waits) {
            Task<Boolean> waiter = Task.start(kind, () -> {
                assertEquals(
                        ErrorClass.INTERRUPTED,
                        assertThrows(MpiException.class, wait::run).errorClass());
                return Thread.interrupted();
            });
            waiter.awaitSleep();
            waiter.thread().interrupt();
            assertTrue(waiter.get(), "the thread stays interrupted");
        }
        go();
        assertEquals(0, Request.awaitAny(request), "the request stays active");
    }

    private void defersAnInterrupt(Thread.Builder kind, Callable<Integer> call, int expected) throws Exception {
        if (world.rank() == 0) {
            awaitGo();
            assertEquals(expected, call.call());
            return;
        }
        Task<Boolean> caller = Task.start(kind, () -> {
            assertEquals(expected, call.call());
            return Thread.interrupted();
        });
        caller.awaitSleep();
        caller.thread().interrupt();
        Thread.sleep(10);
        caller.awaitSleep();
        go();
        assertTrue(caller.get(), "the interrupt is kept");
    }

    private int passLargeMessage() {
        int[] data = world.rank() == 0 ? LARGE : new int[LARGE.length];
        if (world.rank() == 0) {
            world.send(data, 1, 0);
        } else {
            world.recv(data, 0, 0);
        }
        return data[data.length - 1];
    }

    private void go() {
        world.send(new byte[0], 0, GO);
    }

    private void awaitGo() {
        world.recv(new byte[0], 1, GO);
    }
}
