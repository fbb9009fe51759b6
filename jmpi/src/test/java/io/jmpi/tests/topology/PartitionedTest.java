package io.jmpi.tests.topology;

import static io.jmpi.tests.support.Expectations.LARGE;
import static io.jmpi.tests.support.Expectations.assertFails;
import static io.jmpi.tests.support.Expectations.pattern;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.ErrorClass;
import io.jmpi.PartitionedRecv;
import io.jmpi.PartitionedSend;
import io.jmpi.PersistentRequest;
import io.jmpi.Request;
import io.jmpi.Status;
import io.jmpi.junit.MpiTest;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

class PartitionedTest {
    private static void awaitArrival(PartitionedRecv receive, int partition) {
        while (!receive.arrived(partition)) {
            LockSupport.parkNanos(20_000);
        }
    }

    /** The sender makes one partition ready at a time, and goes on only when the receiver has seen what that brings. */
    @MpiTest
    void partitionsArriveExactlyWhenTheirElementsAreSent(Comm world) {
        int[][] cases = {{12, 1, 1}, {12, 4, 4}, {12, 4, 6}, {12, 6, 4}, {12, 1, 12}, {12, 12, 1}, {6 * LARGE, 3, 2}};
        for (int[] each : cases) {
            int[] data = new int[each[0]];
            try (PersistentRequest request = world.rank() == 0
                    ? PartitionedSend.create(world, Buf.of(data), each[1], 1, 5)
                    : PartitionedRecv.create(world, Buf.of(data), each[2], 0, 5)) {
                for (int round = 0; round < 3; round++) {
                    Arrays.fill(data, 0);
                    request.start();
                    stepThrough(world, request, data, each[1], round);
                    Status status = request.await();
                    assertArrayEquals(pattern(round, data.length), data);
                    if (world.rank() == 1) {
                        assertEquals(List.of(0, 5), List.of(status.source(), status.tag()));
                        assertEquals(data.length, status.count());
                    }
                }
            }
        }
    }

    private static void stepThrough(Comm world, Request request, int[] data, int sendPartitions, int round) {
        int[] expected = pattern(round, data.length);
        boolean[] sent = new boolean[data.length];
        List<Integer> order =
                new ArrayList<>(IntStream.range(0, sendPartitions).boxed().toList());
        Collections.shuffle(order, new Random(round));
        int length = data.length / sendPartitions;
        for (int partition : order) {
            assertFalse(request.test());
            world.barrier();
            Arrays.fill(sent, partition * length, (partition + 1) * length, true);
            if (request instanceof PartitionedSend send) {
                System.arraycopy(expected, partition * length, data, partition * length, length);
                send.ready(partition);
            } else {
                assertArrivals((PartitionedRecv) request, sent, expected, data);
            }
            world.barrier();
        }
    }

    private static void assertArrivals(PartitionedRecv receive, boolean[] sent, int[] expected, int[] data) {
        int length = data.length / receive.partitions();
        for (int partition = 0; partition < receive.partitions(); partition++) {
            int from = partition * length;
            int to = from + length;
            if (IntStream.range(from, to).allMatch(i -> sent[i])) {
                awaitArrival(receive, partition);
                assertTrue(Arrays.equals(expected, from, to, data, from, to));
            } else {
                assertFalse(receive.arrived(partition));
            }
        }
    }

    @MpiTest
    void threadsFillAndReadPartitionsWhileAnotherWaits(Comm world) {
        int peer = 1 - world.rank();
        int threads = 4;
        int share = 6 * 500;
        int[] outgoing = new int[threads * share];
        int[] incoming = new int[threads * share];
        try (PartitionedSend send = PartitionedSend.create(world, Buf.of(outgoing), 6 * threads, peer, 0);
                PartitionedRecv receive = PartitionedRecv.create(world, Buf.of(incoming), threads, peer, 0)) {
            for (int round = 0; round < 10; round++) {
                int[] own = pattern(2L * round + world.rank(), outgoing.length);
                int[] expected = pattern(2L * round + peer, incoming.length);
                PersistentRequest.startAll(send, receive);
                List<CompletableFuture<Void>> workers = new ArrayList<>();
                for (int thread = 0; thread < threads; thread++) {
                    int index = thread;
                    Runnable work = () -> {
                        int from = index * share;
                        System.arraycopy(own, from, outgoing, from, share);
                        send.readyList(6 * index + 5, 6 * index);
                        send.readyRange(6 * index + 2, 6 * index + 5);
                        send.ready(6 * index + 1);
                        awaitArrival(receive, index);
                        assertTrue(Arrays.equals(expected, from, from + share, incoming, from, from + share));
                    };
                    workers.add(CompletableFuture.runAsync(
                            work, task -> Thread.ofPlatform().daemon().start(task)));
                }
                int first = Request.awaitAny(send, receive);
                assertEquals(1 - first, Request.awaitAny(send, receive));
                workers.forEach(CompletableFuture::join);
            }
        }
    }

    @MpiTest
    void matchesInTheOrderOfCreationAndNeverAPlainMessage(Comm world) {
        if (world.rank() == 0) {
            PartitionedSend other = PartitionedSend.create(world, Buf.of(new int[] {5, 6}), 1, 1, 1);
            PartitionedSend first = PartitionedSend.create(world, Buf.of(new int[] {1, 2}), 2, 1, 0);
            PartitionedSend second = PartitionedSend.create(world, Buf.of(new int[] {3, 4}), 2, 1, 0);
            for (PartitionedSend send : List.of(second, first, other)) {
                send.start();
                send.readyRange(0, send.partitions());
            }
            world.send(new int[] {7, 8}, 1, 0);
            Request plain = world.isend(Buf.of(new int[] {9, 10}), 1, 0);
            world.barrier();
            Request.awaitAll(first, second, other, plain);
            return;
        }
        int[] got = new int[10];
        Buf<int[]> all = Buf.of(got);
        world.recv(all.slice(6, 2), Comm.ANY_SOURCE, Comm.ANY_TAG);
        world.barrier();
        PartitionedRecv first = PartitionedRecv.create(world, all.slice(0, 2), 1, 0, 0);
        PartitionedRecv second = PartitionedRecv.create(world, all.slice(2, 2), 2, 0, 0);
        PartitionedRecv other = PartitionedRecv.create(world, all.slice(4, 2), 2, 0, 1);
        PersistentRequest.startAll(other, second, first);
        Request.awaitAll(first, second, other);
        world.recv(all.slice(8, 2), 0, 0);
        assertArrayEquals(IntStream.rangeClosed(1, 10).toArray(), got);
    }

    /** The receiver looks at its array, and does not call the library, so only its helper thread can fill it. */
    @MpiTest
    void aLargePartitionTravelsWhileTheReceiverComputes(Comm world) {
        int[] expected = pattern(9, 2 * LARGE);
        if (world.rank() == 0) {
            world.barrier();
            PartitionedSend send = PartitionedSend.create(world, Buf.of(expected), 2, 1, 0);
            send.start();
            send.ready(1);
            world.barrier();
            send.ready(0);
            send.await();
            return;
        }
        int[] data = new int[expected.length];
        PartitionedRecv receive = PartitionedRecv.create(world, Buf.of(data), 2, 0, 0);
        receive.start();
        world.barrier();
        while (!Arrays.equals(expected, LARGE, 2 * LARGE, data, LARGE, 2 * LARGE)) {
            LockSupport.parkNanos(1_000_000);
        }
        assertFalse(receive.arrived(0));
        world.barrier();
        receive.await();
        assertArrayEquals(expected, data);
    }

    @MpiTest(ranks = 3)
    void crossesAnIntercommunicator(Comm world) {
        boolean alone = world.rank() == 0;
        try (Comm side = Objects.requireNonNull(world.split(alone ? 0 : 1, 0));
                Comm bridge = side.intercomm(0, world, alone ? 1 : 0, 0)) {
            for (int dest = 0; alone && dest < 2; dest++) {
                PartitionedSend send = PartitionedSend.create(bridge, Buf.of(pattern(dest, 6)), 3, dest, 0);
                send.start();
                send.readyRange(0, 3);
                send.await();
            }
            if (!alone) {
                int[] got = new int[6];
                PartitionedRecv receive = PartitionedRecv.create(bridge, Buf.of(got), 2, 0, 0);
                receive.start();
                receive.await();
                assertArrayEquals(pattern(bridge.rank(), 6), got);
            }
        }
    }

    @MpiTest
    void aSenderThatRunsAheadMixesNoStarts(Comm world) {
        int[] data = new int[8];
        try (PersistentRequest request = world.rank() == 0
                ? PartitionedSend.create(world, Buf.of(data), 4, 1, Integer.MAX_VALUE)
                : PartitionedRecv.create(world, Buf.of(data), 2, 0, Integer.MAX_VALUE)) {
            for (int round = 0; round < 200; round++) {
                request.start();
                if (request instanceof PartitionedSend send) {
                    System.arraycopy(pattern(round, 8), 0, data, 0, 8);
                    send.readyList(round % 4, (round + 3) % 4, (round + 2) % 4, (round + 1) % 4);
                } else if (round == 0) {
                    LockSupport.parkNanos(20_000_000);
                }
                request.await();
                assertArrayEquals(pattern(round, 8), data);
            }
        }
    }

    @MpiTest(ranks = 1)
    void reachesItselfAndNobodyWithAnyData(Comm world) {
        ByteBuffer bytes = ByteBuffer.allocate(12).order(ByteOrder.nativeOrder());
        bytes.asIntBuffer().put(pattern(1, 3));
        int[] ints = new int[3];
        toSelf(world, Buf.of(bytes), 4, Buf.of(ints), 3).await();
        assertArrayEquals(pattern(1, 3), ints);
        assertEquals(
                0,
                toSelf(world, Buf.of(new int[0]), 3, Buf.of(new int[0]), 2)
                        .await()
                        .count());

        PartitionedSend send = PartitionedSend.create(world, Buf.of(ints), 3, Comm.PROC_NULL, 0);
        PartitionedRecv receive = PartitionedRecv.create(world, Buf.of(ints), 3, Comm.PROC_NULL, 0);
        PersistentRequest.startAll(send, receive);
        send.readyRange(0, 3);
        assertTrue(send.test());
        assertTrue(receive.arrived(2));
        assertEquals(Comm.PROC_NULL, receive.await().source());
    }

    record Particle(int id, double mass) {}

    @MpiTest(ranks = 1)
    void dividesDerivedTypesByTheirElements(Comm world) {
        int[] spread = new int[12];
        Buf<int[]> backwards = Buf.of(new int[] {1, 2, 3, 4, 5, 6}).strided(5, 6, -1);
        toSelf(world, backwards, 3, Buf.of(spread).strided(1, 6, 2), 2).await();
        assertArrayEquals(new int[] {0, 6, 0, 5, 0, 4, 0, 3, 0, 2, 0, 1}, spread);

        Particle[] sent =
                IntStream.range(0, 6).mapToObj(i -> new Particle(i, i / 4.0)).toArray(Particle[]::new);
        Particle[] got = new Particle[6];
        assertEquals(6, toSelf(world, Buf.of(sent), 2, Buf.of(got), 3).await().count());
        assertArrayEquals(sent, got);
    }

    /** Returns the receive once the send is over. */
    private static PartitionedRecv toSelf(Comm world, Buf<?> from, int sendPartitions, Buf<?> into, int partitions) {
        PartitionedRecv receive = PartitionedRecv.create(world, into, partitions, 0, 0);
        receive.start();
        assertFalse(receive.arrived(0));
        PartitionedSend send = PartitionedSend.create(world, from, sendPartitions, 0, 0);
        send.start();
        send.readyRange(0, sendPartitions);
        send.await();
        return receive;
    }

    @MpiTest(ranks = 1)
    void buffersThatDifferFailTheReceiveAndFreeTheSend(Comm world) {
        Buf<int[]> four = Buf.of(new int[4]);
        Buf<int[]> large = Buf.of(new int[2 * LARGE]);
        assertFails(ErrorClass.TRUNCATE, "the buffer 16", toSelf(world, large, 2, four, 2)::await);
        assertFails(ErrorClass.COUNT, "16 bytes", toSelf(world, four, 2, large, 2)::await);
        PartitionedRecv floats = toSelf(world, four, 2, Buf.of(new float[4]), 2);
        assertFails(ErrorClass.TYPE, "elements", () -> awaitArrival(floats, 0));
        assertFails(ErrorClass.TYPE, "elements", floats::await);
    }

    @MpiTest(ranks = 1)
    void refusesMisuseAndLosesNothing(Comm world) {
        Buf<int[]> data = Buf.of(pattern(3, 4));
        assertFails(ErrorClass.COUNT, "3 equal", () -> PartitionedSend.create(world, data, 3, 0, 0));
        assertFails(ErrorClass.ARG, "not 0", () -> PartitionedSend.create(world, data, 0, 0, 0));
        assertFails(ErrorClass.ARG, "1048576", () -> PartitionedRecv.create(world, data, 1 << 21, 0, 0));
        assertFails(ErrorClass.RANK, "destination 1", () -> PartitionedSend.create(world, data, 2, 1, 0));
        assertFails(ErrorClass.RANK, "ANY_SOURCE", () -> PartitionedRecv.create(world, data, 2, Comm.ANY_SOURCE, 0));
        assertFails(ErrorClass.TAG, "ANY_TAG", () -> PartitionedRecv.create(world, data, 2, 0, Comm.ANY_TAG));
        int[] got = new int[4];
        PartitionedSend send = PartitionedSend.create(world, data, 4, 0, 0);
        PartitionedRecv receive = PartitionedRecv.create(world, Buf.of(got), 4, 0, 0);
        assertTrue(receive.arrived(0));
        assertFails(ErrorClass.REQUEST, "not been started", () -> send.ready(0));
        PersistentRequest.startAll(send, receive);
        send.ready(1);
        assertFails(ErrorClass.REQUEST, "partition 1", () -> send.readyRange(0, 3));
        assertFails(ErrorClass.REQUEST, "partition 2", () -> send.readyList(2, 3, 2));
        assertFails(ErrorClass.ARG, "partition 4", () -> send.readyRange(2, 5));
        assertFails(ErrorClass.ARG, "partition -1", () -> send.ready(-1));
        assertFails(ErrorClass.ARG, "2147483647", () -> send.ready(Integer.MAX_VALUE));
        assertFails(ErrorClass.ARG, "backwards", () -> send.readyRange(3, 2));
        assertFails(ErrorClass.ARG, "partition 4", () -> receive.arrived(4));
        assertFails(ErrorClass.REQUEST, "waited for", send::start);
        assertFails(ErrorClass.REQUEST, "cancelled", receive::cancel);
        send.readyList(3, 0, 2);
        Request.awaitAll(send, receive);
        assertArrayEquals(pattern(3, 4), got);
        send.close();
        assertFails(ErrorClass.REQUEST, "closed", send::start);
    }
}
