package io.jmpi.tests.p2p;

import static io.jmpi.tests.p2p.Checks.LARGE;
import static io.jmpi.tests.p2p.Checks.assertStatus;
import static io.jmpi.tests.p2p.Checks.awaitSignal;
import static io.jmpi.tests.p2p.Checks.inThread;
import static io.jmpi.tests.p2p.Checks.pattern;
import static io.jmpi.tests.p2p.Checks.signal;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Request;
import io.jmpi.Status;
import io.jmpi.junit.MpiTest;
import io.jmpi.tests.support.Requires;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

class ThreadsTest {
    @MpiTest
    void threadsPlayPingPongSideBySide(Comm world) throws Exception {
        List<Future<Integer>> games = IntStream.range(0, 4)
                .mapToObj(tag -> inThread(() -> play(world, tag)))
                .toList();
        for (Future<Integer> game : games) {
            assertEquals(100, game.get());
        }
    }

    private static int play(Comm world, int tag) {
        int[] ball = new int[tag == 0 ? 30_000 : tag];
        for (int hit = 0; hit < 100; hit++) {
            if (hit % 2 == world.rank()) {
                ball[ball.length - 1]++;
                world.send(ball, 1 - world.rank(), tag);
            } else {
                world.recv(ball, 1 - world.rank(), tag);
            }
        }
        return ball[ball.length - 1];
    }

    @MpiTest
    void oneThreadStartsAndAnotherFinishes(Comm world) throws Exception {
        byte[] data = world.rank() == 0 ? pattern(1, LARGE) : new byte[LARGE];
        Request request = inThread(
                        () -> world.rank() == 0 ? world.isend(Buf.of(data), 1, 0) : world.irecv(Buf.of(data), 0, 0))
                .get();
        inThread(request::await).get();
        assertArrayEquals(pattern(1, LARGE), data);
    }

    @MpiTest(ranks = 1)
    void sleepingThreadWakesForAnotherThreadsSendOrCancel(Comm world) throws Exception {
        Request doomed = world.irecv(Buf.of(new int[1]), 0, 1);
        Future<Status> cancelled = inThread(doomed::await);
        Future<Status> received = inThread(() -> world.recv(new int[1], 0, 0));
        Thread.sleep(50);
        doomed.cancel();
        assertTrue(cancelled.get().cancelled());
        Thread.sleep(20);
        world.send(new int[1], 0, 0);
        assertStatus(0, 0, 1, received.get());
    }

    @MpiTest
    void thousandsOfVirtualThreadsWait(Comm world) throws Exception {
        int count = Requires.ALL ? 10_000 : 2000;
        if (world.rank() == 0) {
            awaitSignal(world, 1);
            for (int tag = 0; tag < count; tag++) {
                world.send(new int[] {-tag}, 1, tag);
            }
            return;
        }
        CountDownLatch started = new CountDownLatch(count);
        List<Future<Integer>> values = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            int tag = i;
            FutureTask<Integer> task = new FutureTask<>(() -> {
                int[] value = new int[1];
                started.countDown();
                world.recv(value, 0, tag);
                return value[0];
            });
            Thread.startVirtualThread(task);
            values.add(task);
        }
        started.await();
        signal(world, 0);
        for (int tag = 0; tag < count; tag++) {
            assertEquals(-tag, values.get(tag).get());
        }
    }

    @MpiTest
    void collectorRunsWhileAReceiveBlocksAndOnlyARequestHoldsTheData(Comm world) throws Exception {
        if (world.rank() == 0) {
            Request heap = world.isend(Buf.of(pattern(1, LARGE)), 1, 1);
            Request direct = world.isend(Buf.of(ByteBuffer.allocateDirect(LARGE).put(0, pattern(2, LARGE))), 1, 2);
            System.gc();
            signal(world, 1);
            awaitSignal(world, 1);
            world.send(pattern(3, LARGE), 1, 3);
            Request.awaitAll(heap, direct);
            return;
        }
        byte[] late = new byte[LARGE];
        Future<Status> blocked = inThread(() -> world.recv(late, 0, 3));
        awaitSignal(world, 0);
        System.gc();
        signal(world, 0);
        blocked.get();
        assertArrayEquals(pattern(3, LARGE), late);
        for (int tag = 1; tag <= 2; tag++) {
            world.recv(late, 0, tag);
            assertArrayEquals(pattern(tag, LARGE), late);
        }
    }

    /** Pauses of every length up to a sleep, so that some message arrives just as its receiver dozes off. */
    @MpiTest
    void noWakeUpIsLost(Comm world) {
        SplittableRandom random = new SplittableRandom(world.rank());
        int[] ball = new int[1];
        for (int hit = 0; hit < 400; hit++) {
            if (hit % 2 == world.rank()) {
                LockSupport.parkNanos(random.nextInt(1 << random.nextInt(10, 23)));
                ball[0]++;
                world.send(ball, 1 - world.rank(), 0);
            } else {
                world.recv(ball, 1 - world.rank(), 0);
            }
        }
        assertEquals(400, ball[0]);
    }
}
