package io.jmpi.tests.collectives;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Nonblocking;
import io.jmpi.Op;
import io.jmpi.Request;
import io.jmpi.junit.MpiTest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

class InFlightTest {
    private static final int CALLS = 60;

    /** Only the order within a communicator is common to the ranks. */
    @MpiTest(ranks = 6)
    void collectivesOfManyKindsOnSeveralCommunicatorsCompleteInAnyOrder(Comm world) {
        List<Comm> comms = new ArrayList<>(
                List.of(world, world.dup(), world.split(world.rank() % 2, 0), world.split(0, -world.rank())));
        Random own = new Random(world.rank());
        List<Runnable> checks = new ArrayList<>();
        for (int call = 0; call < CALLS; call++) {
            Collections.shuffle(comms, own);
            for (Comm comm : comms) {
                checks.add(start(comm, call));
            }
        }
        assertEquals(6, world.allreduce(1, Op.SUM));
        Collections.shuffle(checks, own);
        checks.forEach(Runnable::run);
    }

    /** Returns what waits for the call and checks its result. */
    private static Runnable start(Comm comm, int call) {
        int rank = comm.rank();
        int size = comm.size();
        int block = call % 7 == 0 ? 6000 : 2;
        int[] data = new int[size * block];
        Arrays.fill(data, call + rank);
        Buf<int[]> buf = Buf.of(data);
        Nonblocking started = comm.nonblocking();
        int root = call / 5 % size;
        return switch (call % 5) {
            case 0 -> check(started.bcast(buf, root), data, _ -> call + root);
            case 1 -> check(started.allreduce(buf, Op.MAX), data, _ -> call + size - 1);
            case 2 -> check(started.alltoall(buf), data, i -> call + i / block);
            case 3 -> check(started.allgather(buf), data, i -> call + i / block);
            default -> check(started.scan(buf, Op.SUM), data, _ -> (rank + 1) * (2 * call + rank) / 2);
        };
    }

    private static Runnable check(Request request, int[] data, IntUnaryOperator expected) {
        return () -> {
            request.await();
            assertArrayEquals(IntStream.range(0, data.length).map(expected).toArray(), data);
        };
    }
}
