package io.jmpi.tests.check;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Mpi;
import io.jmpi.MpiException;
import io.jmpi.Op;
import io.jmpi.PersistentRequest;
import io.jmpi.RankBody;
import io.jmpi.Request;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class CheckTest {
    static final Map<String, String> ON = Map.of("jmpi.check", "on");

    record IntFirst(int a, float b) {}

    record AlsoIntFirst(int x, float y) {}

    record FloatFirst(float a, int b) {}

    private static void assertFinds(int ranks, RankBody body, String... words) {
        String message = String.valueOf(assertThrows(MpiException.class, () -> Mpi.runThreads(ranks, ON, body))
                .getMessage());
        assertTrue(message.contains("check failed: ") && message.contains("(CheckTest.java:"), message);
        for (String word : words) {
            assertTrue(message.contains(word), message);
        }
    }

    private static Buf<int[]> ints(int count) {
        return Buf.of(new int[count]);
    }

    @Test
    void kinds() {
        assertFinds(
                3,
                world -> {
                    if (world.rank() == 2) {
                        world.barrier();
                    } else {
                        world.bcast(ints(1), 0);
                    }
                },
                "differ in kind",
                "called bcast at",
                "rank 2 called barrier at");
    }

    @Test
    void rootsOperatorsCountsAndTypes() {
        assertFinds(2, world -> world.bcast(ints(1), world.rank()), "in root", "with root 0", "with root 1");
        assertFinds(2, world -> world.allreduce(1, world.rank() == 0 ? Op.SUM : Op.MAX), "in operator", "SUM", "MAX");
        assertFinds(4, world -> world.bcast(ints(world.rank() == 3 ? 5 : 4), 0), "in count", "4 int", "5 int");
        assertFinds(
                2,
                world -> world.bcast(world.rank() == 0 ? ints(2) : Buf.of(new float[2]), 0),
                "in type",
                "2 int",
                "2 float");
    }

    @Test
    void signaturesCountAndLayoutsDoNot() {
        Buf<?> first = Buf.of(new IntFirst[] {new IntFirst(1, 2)});
        assertFinds(2, world -> world.bcast(world.rank() == 0 ? first : Buf.of(new FloatFirst[1]), 0), "in type");
        Mpi.runThreads(2, ON, world -> {
            world.bcast(world.rank() == 0 ? first : Buf.of(new AlsoIntFirst[1]), 0);
            world.bcast(world.rank() == 0 ? ints(3) : ints(6).strided(0, 3, 2), 0);
        });
    }

    @Test
    void otherModesAndUnevenForms() {
        assertFinds(2, world -> world.nonblocking().bcast(ints(1), world.rank()).await(), "non-blocking bcast", "root");
        assertFinds(
                2,
                world -> {
                    PersistentRequest request = world.persistent().allreduce(ints(1 + world.rank()), Op.SUM);
                    request.start();
                    request.await();
                },
                "persistent allreduce",
                "in count");
        assertFinds(
                2,
                world -> world.gatherv(ints(1 + 2 * world.rank()), ints(3).blocks(new int[] {1, 2}), 0),
                "gatherv with 2 int",
                "gatherv with 3 int");
    }

    @Test
    void aNonblockingCollectiveReturnsBeforeThePeerCalls() {
        CountDownLatch returned = new CountDownLatch(1);
        Mpi.runThreads(2, ON, world -> {
            if (world.rank() == 1) {
                returned.await();
            }
            var sum = world.nonblocking().allreduce(1, Op.SUM);
            returned.countDown();
            assertEquals(2, sum.get());
        });
    }

    @Test
    void changedSendBuffers() {
        assertFinds(2, CheckTest::changeBuffer, "send buffer changed", "to rank 1 with tag 7");
        assertFinds(
                1,
                world -> {
                    int[] data = new int[4];
                    PersistentRequest send = world.persistent().send(Buf.of(data), 0, 3);
                    for (int round = 0; round < 2; round++) {
                        data[0]++;
                        send.start();
                        world.recv(ints(4), 0, 3);
                        data[1] += round;
                        Request.awaitAll(send);
                    }
                },
                "send buffer changed");
    }

    private static void changeBuffer(Comm world) {
        int[] data = {1};
        if (world.rank() == 0) {
            Request send = world.isend(Buf.of(data), 1, 7);
            data[0] = 2;
            send.await();
        } else {
            world.recv(Buf.of(data), 0, 7);
        }
    }

    @Test
    void gapsMayChangeAndRequestsMayBeCancelled() {
        Mpi.runThreads(1, ON, world -> {
            int[] data = {1, 2, 3, 4};
            Request send = world.isend(Buf.of(data).strided(0, 2, 2), 0, 0);
            data[1] = 9;
            assertEquals(2, world.recv(ints(2), 0, 0).count());
            send.await();
            Request receive = world.irecv(ints(1), 0, 1);
            receive.cancel();
            assertTrue(receive.await().cancelled());
        });
    }

    @Test
    void leftovers() {
        assertFinds(1, world -> world.irecv(ints(1), 0, 4), "never waited for", "irecv from rank 0 with tag 4");
        assertFinds(2, CheckTest::loseMessage, "never received: 3 int from rank 0 to rank 1 with tag 9");
        assertFinds(
                2,
                world -> {
                    if (world.rank() == 0) {
                        world.nonblocking().bcast(ints(1), 0).await();
                    }
                    world.sendrecv(ints(1), 1 - world.rank(), 0, 1 - world.rank(), 0);
                },
                "rank 0 called non-blocking bcast",
                "rank 1 never did");
    }

    private static void loseMessage(Comm world) {
        if (world.rank() == 0) {
            world.send(ints(3), 1, 9);
        }
    }

    @Test
    void sendsThatCountOnBeingBuffered() {
        assertFinds(
                2,
                world -> {
                    world.send(ints(1), 1 - world.rank(), 2);
                    world.recv(ints(1), 1 - world.rank(), 2);
                },
                "counts on a send being buffered",
                "send of 4 bytes to rank 1, tag 2");
        assertFinds(1, world -> world.send(ints(1), 0, 2), "counts on being buffered");
        Mpi.runThreads(2, ON, world -> {
            world.bsend(ints(1), 1 - world.rank(), 2);
            world.recv(ints(1), 1 - world.rank(), 2);
        });
    }

    @Test
    void aCaughtFindingStillFailsTheJob() {
        assertFinds(2, world -> assertThrows(MpiException.class, () -> world.bcast(ints(1), world.rank())), "in root");
    }
}
