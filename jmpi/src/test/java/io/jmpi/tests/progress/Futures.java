package io.jmpi.tests.progress;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.Op;
import io.jmpi.Request;
import io.jmpi.Status;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/** Futures of rank 1, which makes no call once it has let rank 0 do its part. */
final class Futures {
    private static final int GO = 30_000;

    private final Comm world;

    Futures(Comm world) {
        this.world = world;
    }

    void run() throws Exception {
        for (int count : new int[] {1, 1 << 19}) {
            receiveCompletes(count);
            sendCompletes(count);
            collectiveCompletes(count);
            failureCompletes(count);
        }
        callbackMayBlockInACall();
        cancellingTheFutureLeavesTheOperation();
    }

    private void receiveCompletes(int count) throws Exception {
        if (world.rank() == 0) {
            awaitGo();
            world.send(numbers(count), 1, 5);
            return;
        }
        int[] data = new int[count];
        Request request = world.irecv(Buf.of(data), Comm.ANY_SOURCE, Comm.ANY_TAG);
        Status status = goAndGet(request.toFuture());
        assertEquals(5, status.tag());
        assertEquals(count, status.count());
        assertArrayEquals(numbers(count), data);
        assertEquals(-1, Request.testAny(request), "the request is no longer active");
    }

    private void sendCompletes(int count) throws Exception {
        if (world.rank() == 0) {
            awaitGo();
            int[] data = new int[count];
            world.recv(data, 1, 0);
            assertArrayEquals(numbers(count), data);
            return;
        }
        assertFalse(
                goAndGet(world.nonblocking().ssend(Buf.of(numbers(count)), 0, 0).toFuture())
                        .cancelled());
    }

    private void collectiveCompletes(int count) throws Exception {
        int[] data = numbers(count);
        if (world.rank() == 0) {
            awaitGo();
            world.nonblocking().allreduce(Buf.of(data), Op.SUM).await();
        } else {
            goAndGet(world.nonblocking().allreduce(Buf.of(data), Op.SUM).toFuture());
        }
        assertArrayEquals(Arrays.stream(numbers(count)).map(n -> 2 * n).toArray(), data);
    }

    private void failureCompletes(int count) throws Exception {
        if (world.rank() == 0) {
            awaitGo();
            world.send(numbers(count + 1), 1, 0);
            return;
        }
        CompletableFuture<Status> future =
                world.irecv(Buf.of(new int[count]), 0, 0).toFuture();
        Throwable cause =
                assertThrows(ExecutionException.class, () -> goAndGet(future)).getCause();
        assertEquals(
                ErrorClass.TRUNCATE, assertInstanceOf(MpiException.class, cause).errorClass());
    }

    private void callbackMayBlockInACall() throws Exception {
        int[] ball = {1};
        if (world.rank() == 0) {
            awaitGo();
            world.send(ball, 1, 0);
            world.recv(ball, 1, 0);
            world.send(new int[] {10 * ball[0]}, 1, 0);
            return;
        }
        CompletableFuture<Integer> reply = world.irecv(Buf.of(ball), 0, 0)
                .toFuture()
                .thenApply(_ -> {
                    assertTrue(Thread.currentThread().isVirtual());
                    world.send(new int[] {ball[0] + 1}, 0, 0);
                    world.recv(ball, 0, 0);
                    return ball[0];
                });
        // A thread that waits on a future may run its callbacks itself.
        go();
        while (!reply.isDone()) {
            Thread.sleep(1);
        }
        assertEquals(20, reply.get());
    }

    private void cancellingTheFutureLeavesTheOperation() throws InterruptedException {
        if (world.rank() == 0) {
            awaitGo();
            world.send(new int[] {9}, 1, 0);
            return;
        }
        int[] data = new int[1];
        Request request = world.irecv(Buf.of(data), 0, 0);
        assertTrue(request.toFuture().cancel(true));
        go();
        assertFalse(request.await().cancelled());
        assertEquals(9, data[0]);
    }

    private Status goAndGet(CompletableFuture<Status> future) throws Exception {
        assertFalse(future.isDone());
        go();
        return future.get(30, TimeUnit.SECONDS);
    }

    private void go() {
        world.send(new byte[0], 0, GO);
    }

    /** The pause lets rank 1 leave its last call. */
    private void awaitGo() throws InterruptedException {
        world.recv(new byte[0], 1, GO);
        Thread.sleep(10);
    }

    private static int[] numbers(int count) {
        return IntStream.rangeClosed(1, count).toArray();
    }
}
