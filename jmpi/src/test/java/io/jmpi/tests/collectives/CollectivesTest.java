package io.jmpi.tests.collectives;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Mpi;
import io.jmpi.Op;
import io.jmpi.Request;
import io.jmpi.junit.MpiTest;
import java.time.Duration;
import java.util.Arrays;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CollectivesTest {
    /** Enough ints for the long-data algorithms and the rendezvous protocol, and divisible by no number of ranks. */
    static final int LONG_COUNT = 50_021;

    private final AtomicInteger arrivals = new AtomicInteger();

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3, 8})
    @Timeout(60)
    void shortDataOnThreads(int ranks) {
        Mpi.runThreads(ranks, world -> Sweep.run(world, 0, 1, 100));
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 5})
    @Timeout(60)
    void longDataOnThreads(int ranks) {
        Mpi.runThreads(ranks, world -> Sweep.run(world, LONG_COUNT));
    }

    @MpiTest(ranks = 5)
    void nobodyLeavesABarrierBeforeAllHaveEntered(Comm world) {
        int[] barriers = {0};
        Runnable arrive = () -> {
            barriers[0]++;
            arrivals.incrementAndGet();
        };
        Runnable check = () -> assertTrue(arrivals.get() >= barriers[0] * world.size());
        for (int round = 0; round < 50; round++) {
            for (Mode mode : Mode.values()) {
                mode.run(world, arrive, world::barrier, ops -> ops.barrier(), check);
            }
        }
    }

    @MpiTest(ranks = 3)
    void aNonblockingBarrierStartsWithoutWaiting(Comm world) {
        if (world.rank() == 0) {
            Request barrier = world.nonblocking().barrier();
            assertFalse(barrier.await(Duration.ofMillis(20)));
            world.send(new int[0], 2, 0);
            barrier.await();
        } else {
            if (world.rank() == 2) {
                world.recv(new int[0], 0, 0);
            }
            world.nonblocking().barrier().await();
        }
    }

    @MpiTest(ranks = 4)
    void manyInFlightOnTwoCommunicatorsCompleteInAnyOrder(Comm world) {
        try (Comm twin = world.dup()) {
            int[][] data = new int[40][];
            Request[] requests = new Request[data.length];
            for (int n = 0; n < data.length; n++) {
                int i = n ^ (world.rank() % 2); // odd ranks take the two communicators in the other order
                data[i] = new int[i % 3 == 0 ? LONG_COUNT : 2];
                Arrays.fill(data[i], i + world.rank());
                requests[i] = (i % 2 == 0 ? world : twin).nonblocking().allreduce(Buf.of(data[i]), Op.SUM);
            }
            for (int i = data.length - 1; i >= 0; i--) {
                requests[i].await();
                assertArrayEquals(
                        new int[] {4 * i + 6}, Arrays.stream(data[i]).distinct().toArray());
            }
        }
    }

    @MpiTest(ranks = 3)
    void wildcardReceivesNeverSeeACollective(Comm world) {
        int[] message = new int[1];
        Request receive = world.irecv(Buf.of(message), Comm.ANY_SOURCE, Comm.ANY_TAG);
        Sweep.run(world, 1);
        assertFalse(receive.test());
        world.barrier();
        world.send(new int[] {42}, (world.rank() + 1) % world.size(), 0);
        receive.await();
        assertEquals(42, message[0]);
    }
}
