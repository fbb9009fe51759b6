package io.jmpi.tests.p2p;

import static io.jmpi.Comm.ANY_SOURCE;
import static io.jmpi.Comm.ANY_TAG;
import static io.jmpi.tests.p2p.Checks.LARGE;
import static io.jmpi.tests.p2p.Checks.SIZES;
import static io.jmpi.tests.p2p.Checks.assertFails;
import static io.jmpi.tests.p2p.Checks.assertStatus;
import static io.jmpi.tests.p2p.Checks.inThread;
import static io.jmpi.tests.p2p.Checks.pattern;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.ErrorClass;
import io.jmpi.Request;
import io.jmpi.Status;
import io.jmpi.junit.MpiTest;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;

/** Waits and tests. Most use a rank's messages to itself, to choose exactly what has completed. */
class RequestTest {
    private static Request receive(Comm world, int tag) {
        return world.irecv(Buf.of(new int[1]), world.rank(), tag);
    }

    private static void complete(Comm world, int... tags) {
        for (int tag : tags) {
            world.ssend(Buf.of(new int[1]), world.rank(), tag);
        }
    }

    private static void truncate(Comm world, int tag) {
        world.ssend(Buf.of(new int[2]), world.rank(), tag);
    }

    @MpiTest(ranks = 1)
    void finishedRequestKnowsNothingOfLaterReceives(Comm world) throws Exception {
        Request first = receive(world, 1);
        complete(world, 1);
        Status status = first.await();
        Request second = receive(world, 33);
        first.cancel();
        inThread(Executors.callable(first::cancel)).get();
        assertTrue(first.test());
        assertFalse(second.test());
        world.send(new int[0], world.rank(), 33);
        assertStatus(0, 33, 0, second.await());
        assertStatus(0, 1, 1, status);
        assertStatus(0, 1, 1, first.await());
        assertStatus(0, 1, 1, first.toFuture().get());
    }

    @MpiTest(ranks = 1)
    void threadsThatAwaitOneRequestAllGetItsStatus(Comm world) throws Exception {
        Request next = receive(world, 0);
        for (int tag = 0; tag < 500; tag++) {
            Request request = next;
            Future<Status> other = request.toFuture();
            complete(world, tag);
            assertStatus(0, tag, 1, request.await());
            next = receive(world, tag + 1); // pending while the other thread wakes
            assertStatus(0, tag, 1, other.get());
        }
        next.cancel();
        assertTrue(next.await().cancelled());
    }

    @MpiTest(ranks = 1)
    void requestStaysValidAfterATimeoutAndRepeatsItsStatus(Comm world) {
        Request request = receive(world, 3);
        assertFalse(request.test());
        assertFalse(request.await(Duration.ZERO));
        assertFalse(request.await(Duration.ofMillis(20)));
        // The wait outlasts its spinning and several sleeps.
        CompletableFuture.delayedExecutor(120, TimeUnit.MILLISECONDS).execute(() -> complete(world, 3));
        assertTrue(request.await(Duration.ofSeconds(Long.MAX_VALUE)));
        assertStatus(0, 3, 1, request.await());
        assertTrue(request.test());
        assertStatus(0, 3, 1, request.await());
    }

    @MpiTest(ranks = 1)
    void statusOfASendIsEmpty(Comm world) {
        Request send = world.isend(Buf.of(new int[3]), 0, 5);
        world.recv(new int[3], 0, 5);
        assertStatus(ANY_SOURCE, ANY_TAG, 0, send.await());
    }

    @MpiTest(ranks = 1)
    void anyReportsEachRequestOnce(Comm world) {
        Request[] requests = {receive(world, 0), null, receive(world, 2), receive(world, 3)};
        assertEquals(-1, Request.testAny(requests));
        complete(world, 2);
        assertEquals(2, Request.awaitAny(requests));
        assertEquals(-1, Request.testAny(requests));
        complete(world, 3);
        assertEquals(3, Request.testAny(requests));
        complete(world, 0);
        assertEquals(0, Request.awaitAny(requests));
        assertEquals(-1, Request.awaitAny(requests));
        assertEquals(-1, Request.awaitAny());
    }

    @MpiTest(ranks = 1)
    void someReportsAllThatCompleted(Comm world) {
        Request[] requests = {receive(world, 0), receive(world, 1), null, receive(world, 3)};
        assertArrayEquals(new int[0], Request.testSome(requests));
        complete(world, 3, 0);
        assertArrayEquals(new int[] {0, 3}, Request.awaitSome(requests));
        complete(world, 1);
        assertArrayEquals(new int[] {1}, Request.testSome(requests));
        assertArrayEquals(new int[0], Request.awaitSome(requests));
    }

    @MpiTest(ranks = 1)
    void failedTestAllLeavesAllActive(Comm world) {
        Request[] requests = {receive(world, 0), receive(world, 1), null};
        complete(world, 0);
        assertFalse(Request.testAll(requests));
        assertEquals(0, Request.testAny(requests));
        complete(world, 1);
        assertTrue(Request.testAll(requests));
        assertEquals(-1, Request.testAny(requests));
    }

    @MpiTest(ranks = 1)
    void awaitAllThrowsTheFirstFailureWithTheOthersSuppressed(Comm world) {
        Request[] requests = {receive(world, 0), receive(world, 1), receive(world, 2)};
        truncate(world, 0);
        complete(world, 1);
        truncate(world, 2);
        assertEquals(
                1,
                assertFails(ErrorClass.TRUNCATE, () -> Request.awaitAll(requests))
                        .getSuppressed()
                        .length);
        assertStatus(0, 1, 1, requests[1].await());
        assertFails(ErrorClass.TRUNCATE, requests[2]::await);
        assertEquals(-1, Request.awaitAny(requests));
    }

    @MpiTest(ranks = 1)
    void awaitSomeLosesNoCompletionToAFailure(Comm world) {
        Request[] requests = {receive(world, 0), receive(world, 1)};
        truncate(world, 0);
        complete(world, 1);
        assertArrayEquals(new int[] {1}, Request.awaitSome(requests));
        assertFails(ErrorClass.TRUNCATE, () -> Request.awaitSome(requests));
        assertArrayEquals(new int[0], Request.awaitSome(requests));
    }

    @MpiTest
    void awaitAnyWakesForALaterRequest(Comm world) throws InterruptedException {
        if (world.rank() == 0) {
            Thread.sleep(50);
            world.send(new byte[LARGE], 1, 1);
            return;
        }
        Request never = receive(world, 0);
        assertEquals(1, Request.awaitAny(never, world.irecv(Buf.of(new byte[LARGE]), 0, 1)));
        never.cancel();
        assertTrue(never.await().cancelled());
    }

    @MpiTest
    void testingAloneCompletesBothSides(Comm world) {
        for (int size : SIZES) {
            byte[] data = world.rank() == 0 ? pattern(size, size) : new byte[size];
            Request request = world.rank() == 0 ? world.isend(Buf.of(data), 1, 0) : world.irecv(Buf.of(data), 0, 0);
            while (!request.test()) {
                Thread.onSpinWait();
            }
            assertArrayEquals(pattern(size, size), data);
        }
    }

    @MpiTest(ranks = 1)
    void interruptEndsAWaitAndKeepsTheRequest(Comm world) throws Exception {
        Request request = receive(world, 0);
        Future<Boolean> interrupter = interruptSoon(Thread.currentThread());
        assertFails(ErrorClass.INTERRUPTED, request::await);
        assertFails(ErrorClass.INTERRUPTED, () -> Request.awaitAny(request));
        assertTrue(Thread.interrupted());
        interrupter.get();
        complete(world, 0);
        assertStatus(0, 0, 1, request.await());
    }

    private static Future<Boolean> interruptSoon(Thread thread) {
        return inThread(() -> {
            Thread.sleep(30);
            thread.interrupt();
            return true;
        });
    }

    @MpiTest
    void blockingCallDefersAnInterrupt(Comm world) throws InterruptedException {
        byte[] data = world.rank() == 0 ? pattern(1, LARGE) : new byte[LARGE];
        if (world.rank() == 0) {
            Thread.sleep(30);
            Thread.currentThread().interrupt();
            world.send(data, 1, 0);
        } else {
            Thread.currentThread().interrupt();
            world.recv(data, 0, 0);
        }
        assertTrue(Thread.interrupted());
        assertArrayEquals(pattern(1, LARGE), data);
    }
}
