package io.jmpi.tests.collectives;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Mpi;
import io.jmpi.Op;
import io.jmpi.PersistentRequest;
import io.jmpi.Request;
import io.jmpi.junit.MpiTest;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Collectives that work on shared memory directly. */
class BoardsTest {
    static Map<String, String> allShared() {
        Map<String, String> settings = new TreeMap<>();
        for (Operation operation : Operation.values()) {
            settings.put(operation.setting(), "shared");
        }
        return settings;
    }

    /** The last of these communicators has narrow sheets, so its data goes in many pieces. */
    static void sweepWideAndNarrow(Comm world, int count) {
        Sweep.run(world, count);
        List<Comm> open = new ArrayList<>();
        while (open.size() < 65) {
            open.add(world.dup());
        }
        Sweep.run(open.getLast(), 1, count / 10);
        open.forEach(Comm::close);
    }

    @Test
    @Timeout(120)
    void longDataGoesInPiecesOnWideAndNarrowSheets() {
        Mpi.runThreads(3, allShared(), world -> sweepWideAndNarrow(world, 20_000));
    }

    /** Which kind of sheet a communicator gets depends on when its peers close others. */
    @MpiTest(ranks = 4)
    void sumsRoundAlikeOnWideAndNarrowSheets(Comm world) {
        List<Comm> open = new ArrayList<>();
        while (open.size() < 65) {
            open.add(world.dup());
        }
        double[] wide = new Random(world.rank()).doubles(20_000).toArray();
        double[] narrow = wide.clone();
        world.allreduce(Buf.of(wide), Op.SUM);
        open.getLast().allreduce(Buf.of(narrow), Op.SUM);
        assertArrayEquals(wide, narrow);
        open.forEach(Comm::close);
    }

    /** With no credit, every message needs a handshake. */
    @Test
    @Timeout(60)
    void noModeSendsAMessage() {
        Mpi.runThreads(3, Map.of("jmpi.unexpected-budget", "0"), world -> {
            long[] data = new long[100_000];
            PersistentRequest again = world.persistent().allreduce(Buf.of(data), Op.SUM);
            again.start();
            again.await();
            long before = world.counters().get("handshakes");
            Arrays.fill(data, 1);
            world.allreduce(Buf.of(data), Op.SUM);
            world.nonblocking().allreduce(Buf.of(data), Op.SUM).await();
            again.start();
            again.await();
            assertEquals(before, world.counters().get("handshakes"));
            assertEquals(27, data[data.length - 1]);
        });
    }

    @MpiTest(ranks = 4)
    void persistentCallsStartInAnyOrderBesideOthers(Comm world) {
        int[][] data = new int[20][];
        Arrays.setAll(data, call -> new int[call % 3 == 0 ? 30_000 : 2]);
        List<PersistentRequest> calls = new ArrayList<>();
        for (int[] each : data) {
            calls.add(world.persistent().allreduce(Buf.of(each), Op.SUM));
        }
        Random own = new Random(world.rank());
        for (int round = 0; round < 4; round++) {
            for (int call = 0; call < data.length; call++) {
                Arrays.fill(data[call], call + round);
            }
            Collections.shuffle(calls, own);
            int before = own.nextInt(calls.size());
            calls.subList(0, before).forEach(PersistentRequest::start);
            assertEquals(4, world.allreduce(1, Op.SUM));
            calls.subList(before, calls.size()).forEach(PersistentRequest::start);
            Request.awaitAll(calls.toArray(Request[]::new));
            for (int call = 0; call < data.length; call++) {
                int[] expected = new int[data[call].length];
                Arrays.fill(expected, 4 * (call + round));
                assertArrayEquals(expected, data[call]);
            }
        }
        calls.forEach(PersistentRequest::close);
    }

    /** Its sheets must not go to the next communicator meanwhile. */
    @MpiTest(ranks = 3)
    void aCallOutlivesTheClosingOfItsCommunicator(Comm world) {
        for (int round = 0; round < 30; round++) {
            int[] data = new int[70_000];
            Arrays.fill(data, round);
            Request pending;
            try (Comm copy = world.dup()) {
                pending = copy.nonblocking().allreduce(Buf.of(data), Op.SUM);
            }
            world.barrier();
            try (Comm next = world.dup()) {
                assertEquals(3, next.allreduce(1, Op.SUM));
            }
            pending.await();
            assertEquals(3 * round, data[data.length - 1]);
        }
    }
}
