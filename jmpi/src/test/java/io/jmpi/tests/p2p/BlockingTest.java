package io.jmpi.tests.p2p;

import static io.jmpi.Comm.ANY_SOURCE;
import static io.jmpi.Comm.ANY_TAG;
import static io.jmpi.Comm.PROC_NULL;
import static io.jmpi.tests.p2p.Checks.LARGE;
import static io.jmpi.tests.p2p.Checks.SIZES;
import static io.jmpi.tests.p2p.Checks.assertFails;
import static io.jmpi.tests.p2p.Checks.assertStatus;
import static io.jmpi.tests.p2p.Checks.awaitSignal;
import static io.jmpi.tests.p2p.Checks.inThread;
import static io.jmpi.tests.p2p.Checks.pattern;
import static io.jmpi.tests.p2p.Checks.signal;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.Request;
import io.jmpi.Status;
import io.jmpi.junit.MpiTest;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;

class BlockingTest {
    @MpiTest
    void everySizeArrivesWhole(Comm world) {
        int[] aroundPowersOfTwo = IntStream.rangeClosed(8, 20)
                .flatMap(shift -> IntStream.of(-1, 0, 1).map(step -> (1 << shift) + step))
                .toArray();
        int[] sizes = IntStream.concat(IntStream.range(0, 140), IntStream.of(aroundPowersOfTwo))
                .toArray();
        for (int size : sizes) {
            if (world.rank() == 0) {
                world.send(pattern(size, size), 1, size);
            } else {
                byte[] received = new byte[size];
                assertStatus(0, size, size, world.recv(received, 0, ANY_TAG));
                assertArrayEquals(pattern(size, size), received);
            }
        }
    }

    @MpiTest
    void shorterMessageLeavesTheRestOfTheBuffer(Comm world) {
        for (int size : SIZES) {
            if (world.rank() == 0) {
                world.send(Buf.of(pattern(1, size + 10)).slice(3, size), 1, Integer.MAX_VALUE);
            } else {
                byte[] received = pattern(2, size + 100);
                assertStatus(
                        0,
                        Integer.MAX_VALUE,
                        size,
                        world.recv(Buf.of(received).slice(5, size + 90), 0, Integer.MAX_VALUE));
                byte[] expected = pattern(2, size + 100);
                System.arraycopy(pattern(1, size + 10), 3, expected, 5, size);
                assertArrayEquals(expected, received);
            }
        }
    }

    @MpiTest
    void dataMayChangeOnceSendReturns(Comm world) throws InterruptedException {
        for (int size : SIZES) {
            byte[] data = world.rank() == 0 ? pattern(size, size) : new byte[size];
            if (world.rank() == 0) {
                world.send(data, 1, 0);
                Arrays.fill(data, (byte) 0);
            } else {
                Thread.sleep(10);
                world.recv(data, 0, 0);
                assertArrayEquals(pattern(size, size), data);
            }
        }
    }

    @MpiTest
    void longerMessageIsConsumedAndWritesNothingPastTheBuffer(Comm world) {
        for (int size : SIZES) {
            for (int room : new int[] {0, 5, size - 1}) {
                for (boolean postedFirst : new boolean[] {true, false}) {
                    truncate(world, size, room, postedFirst);
                }
            }
        }
    }

    private static void truncate(Comm world, int size, int room, boolean postedFirst) {
        if (world.rank() == 0) {
            if (postedFirst) {
                awaitSignal(world, 1);
            }
            world.send(pattern(1, size), 1, 4);
            world.send(new int[] {size}, 1, 4);
            return;
        }
        byte[] received = pattern(2, size);
        if (!postedFirst) {
            world.probe(0, 4);
        }
        Request request = world.irecv(Buf.of(received).slice(0, room), 0, 4);
        if (postedFirst) {
            signal(world, 0);
        }
        MpiException failure = assertFails(ErrorClass.TRUNCATE, request::await, size, room);
        assertEquals(OptionalInt.of(1), failure.rank());
        assertEquals(OptionalInt.of(0), failure.peer());
        byte[] expected = pattern(2, size);
        System.arraycopy(pattern(1, size), 0, expected, 0, room);
        assertArrayEquals(expected, received);
        int[] next = new int[1];
        world.recv(next, 0, 4);
        assertEquals(size, next[0]);
    }

    @MpiTest
    void blockingReceiveReportsTruncation(Comm world) {
        if (world.rank() == 0) {
            world.send(new int[] {1, 2, 3}, 1, 0);
        } else {
            int[] received = new int[2];
            assertEquals(
                    Optional.of("recv"),
                    assertFails(ErrorClass.TRUNCATE, () -> world.recv(received, 0, 0))
                            .operation());
            assertArrayEquals(new int[] {1, 2}, received);
        }
    }

    @MpiTest
    void synchronousSendWaitsForTheMatch(Comm world) throws Exception {
        for (int size : new int[] {0, 8, LARGE}) {
            if (world.rank() == 0) {
                Future<Boolean> sent = inThread(() -> {
                    world.ssend(Buf.of(pattern(size, size)), 1, 0);
                    return true;
                });
                awaitSignal(world, 1);
                assertThrows(TimeoutException.class, () -> sent.get(20, TimeUnit.MILLISECONDS));
                signal(world, 1);
                sent.get();
            } else {
                world.probe(0, 0);
                signal(world, 0);
                awaitSignal(world, 0);
                byte[] received = new byte[size];
                world.recv(received, 0, 0);
                assertArrayEquals(pattern(size, size), received);
            }
        }
    }

    @MpiTest(ranks = 3)
    void sendrecvShiftsARing(Comm world) {
        int right = (world.rank() + 1) % 3;
        int left = (world.rank() + 2) % 3;
        for (int size : SIZES) {
            byte[] data = new byte[size];
            assertStatus(
                    left,
                    1,
                    size,
                    world.sendrecv(Buf.of(pattern(world.rank(), size)), right, 1, Buf.of(data), ANY_SOURCE, 1));
            assertArrayEquals(pattern(left, size), data);

            assertStatus(left, 2, size, world.sendrecv(Buf.of(data), right, 2, left, 2));
            assertArrayEquals(pattern(right, size), data);

            assertStatus(
                    left,
                    3,
                    size,
                    world.nonblocking()
                            .sendrecv(Buf.of(data), right, 3, left, 3)
                            .await());
            assertArrayEquals(pattern(world.rank(), size), data);

            byte[] other = new byte[size];
            assertStatus(
                    right,
                    4,
                    size,
                    world.nonblocking()
                            .sendrecv(Buf.of(data), left, 4, Buf.of(other), right, 4)
                            .await());
            assertArrayEquals(pattern(right, size), other);
        }
    }

    @MpiTest(ranks = 1)
    void rankSendsToItself(Comm world) {
        for (int size : SIZES) {
            byte[] received = new byte[size];
            Request send = world.nonblocking().ssend(Buf.of(pattern(1, size)), 0, 1);
            assertFalse(send.test());
            assertStatus(0, 1, size, world.recv(received, 0, 1));
            send.await();
            assertArrayEquals(pattern(1, size), received);

            Request receive = world.irecv(Buf.of(received), ANY_SOURCE, ANY_TAG);
            world.send(pattern(2, size), 0, 2);
            assertStatus(0, 2, size, receive.await());
            assertArrayEquals(pattern(2, size), received);
        }
    }

    @MpiTest(ranks = 1)
    void procNullCompletesAtOnceAndMovesNothing(Comm world) {
        int[] data = {7};
        Buf<int[]> buf = Buf.of(data);
        world.send(buf, PROC_NULL, 0);
        world.ssend(buf, PROC_NULL, 0);
        assertTrue(world.isend(buf, PROC_NULL, 0).test());
        assertTrue(world.irecv(buf, PROC_NULL, 0).test());
        List<Status> statuses = List.of(
                world.recv(buf, PROC_NULL, 3),
                world.irecv(buf, PROC_NULL, 3).await(),
                world.sendrecv(Buf.of(new int[1]), PROC_NULL, 3, buf, PROC_NULL, 3),
                world.sendrecv(buf, PROC_NULL, 3, PROC_NULL, 3),
                world.probe(PROC_NULL, 3),
                world.tryProbe(PROC_NULL, 3).orElseThrow(),
                world.claim(PROC_NULL, 3).recv(buf));
        statuses.forEach(status -> assertStatus(PROC_NULL, ANY_TAG, 0, status));
        assertEquals(7, data[0]);
        assertEquals(Optional.empty(), world.tryProbe(ANY_SOURCE, ANY_TAG));
    }
}
