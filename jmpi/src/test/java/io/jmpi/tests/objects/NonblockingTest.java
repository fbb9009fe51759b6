package io.jmpi.tests.objects;

import static io.jmpi.tests.objects.Checks.assertFails;
import static io.jmpi.tests.objects.CollectivesTest.each;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.ErrorClass;
import io.jmpi.Nonblocking;
import io.jmpi.Op;
import io.jmpi.Pending;
import io.jmpi.Request;
import io.jmpi.junit.MpiTest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;

/** The non-blocking calls on objects. */
class NonblockingTest {
    @MpiTest(ranks = 2)
    void aReceiveOfAHundredMegabytesNeedsNoSize(Comm world) {
        long[] expected = LongStream.range(0, 12_500_000).toArray();
        if (world.rank() == 0) {
            world.barrier();
            world.sendObject(List.of(expected), 1, 3);
        } else {
            Pending<List<long[]>> pending = world.nonblocking().recvObject(Comm.ANY_SOURCE, Comm.ANY_TAG);
            assertFalse(pending.test());
            world.barrier();
            assertTrue(Arrays.equals(expected, pending.get().getFirst()));
            assertEquals(3, pending.await().tag());
        }
    }

    @MpiTest(ranks = 2)
    void pendingObjectsAndArraysMatchInOrder(Comm world) {
        List<String> texts = List.of("a".repeat(3_000_000), "b", "c".repeat(70_000), "", "d".repeat(1_500_000), "e");
        for (int first = 0; first < 2; first++) {
            if (world.rank() != first) {
                world.barrier();
            }
            List<Request> requests = new ArrayList<>();
            List<Pending<String>> objects = new ArrayList<>();
            int[] numbers = world.rank() == 0 ? new int[] {1, 2, 3, 4, 5, 6} : new int[6];
            for (int i = 0; i < texts.size(); i++) {
                if (world.rank() == 0) {
                    requests.add(world.nonblocking().sendObject(texts.get(i), 1, 9));
                    requests.add(world.isend(Buf.of(numbers).slice(i, 1), 1, 9));
                } else {
                    objects.add(world.nonblocking()
                            .recvObject(i % 2 == 0 ? 0 : Comm.ANY_SOURCE, i % 3 == 0 ? Comm.ANY_TAG : 9));
                    requests.add(world.irecv(Buf.of(numbers).slice(i, 1), 0, 9));
                }
            }
            if (world.rank() == first) {
                world.barrier();
            }
            for (int i = objects.size() - 1; i >= 0; i--) {
                assertEquals(texts.get(i), objects.get(i).get());
            }
            Request.awaitAll(requests.toArray(Request[]::new));
            assertEquals("[1, 2, 3, 4, 5, 6]", Arrays.toString(numbers));
        }
    }

    @MpiTest(ranks = 1)
    void aReceiveCanBeCancelledAndASentValueChanged(Comm world) {
        Pending<String> withdrawn = world.nonblocking().recvObject(0, 0);
        withdrawn.cancel();
        assertTrue(withdrawn.await().cancelled());
        assertFails(ErrorClass.REQUEST, withdrawn::get, "cancelled");

        List<String> words = new ArrayList<>(List.of("before"));
        Request send = world.nonblocking().sendObject(words, 0, 0);
        words.clear();
        assertEquals(List.of("before"), world.<List<String>>recvObject(0, 0));
        send.await();
    }

    @MpiTest(ranks = 4)
    void collectivesInFlightAtOnceKeepApart(Comm world) {
        int rank = world.rank();
        List<String> all = each(world, i -> "r" + i);
        String own = all.get(rank);
        Nonblocking start = world.nonblocking();
        Pending<String> bcast = start.bcastObject(own, 2);
        Pending<List<String>> gather = start.gatherObjects(own, 1);
        Pending<Integer> plain = start.allreduce(1, Op.SUM);
        Pending<List<Object>> failing = start.allgatherObjects(rank == 1 ? Checks.UNSUPPORTED : own);
        Pending<List<String>> allgather = start.allgatherObjects(own);
        Pending<String> scatter = start.scatterObjects(all, 0);
        Pending<List<String>> alltoall = start.alltoallObjects(each(world, to -> own + to));
        Pending<String> reduce = start.reduceObject(own, String::concat, 2);
        Pending<String> allreduce = start.allreduceObject(own, String::concat);
        assertEquals("r0", world.bcastObject(own, 0));

        assertEquals(0, Request.awaitAny(allreduce));
        assertEquals(String.join("", all), allreduce.get());
        assertEquals(rank == 2 ? String.join("", all) : null, reduce.get());
        assertEquals(each(world, from -> all.get(from) + rank), alltoall.get());
        assertEquals(own, scatter.get());
        assertEquals(all, allgather.get());
        assertFails(ErrorClass.CONVERSION, failing::await, "allgatherObjects", "rank 1", "StringBuilder");
        assertEquals(world.size(), plain.get());
        assertEquals(rank == 1 ? all : List.of(), gather.get());
        assertEquals("r2", bcast.get());
    }

    @MpiTest(ranks = 3)
    void anOperatorRunsUnaskedAndOutsideTheLock(Comm world) {
        // Another thread's counters() needs the engine's lock.
        Pending<Integer> sum = world.nonblocking()
                .allreduceObject(
                        world.rank(),
                        (a, b) -> CompletableFuture.supplyAsync(world::counters)
                                .thenApply(_ -> a + b)
                                .join());
        if (world.rank() == 0) {
            world.recv(new byte[0], 2, 0);
        }
        assertEquals(3, sum.get());
        if (world.rank() == 2) {
            world.send(new byte[0], 0, 0);
        }
    }
}
