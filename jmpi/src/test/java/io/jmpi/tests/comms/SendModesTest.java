package io.jmpi.tests.comms;

import static io.jmpi.tests.comms.Checks.inAllModes;
import static io.jmpi.tests.support.Expectations.LARGE;
import static io.jmpi.tests.support.Expectations.assertFails;
import static io.jmpi.tests.support.Expectations.pattern;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Datatype;
import io.jmpi.ErrorClass;
import io.jmpi.Request;
import io.jmpi.junit.MpiTest;
import java.lang.foreign.Arena;
import java.util.Arrays;

class SendModesTest {
    @MpiTest(ranks = 2)
    void bufferedSendsCompleteBeforeAnyReceiveAndKeepTheirOrder(Comm world) {
        int peer = 1 - world.rank();
        for (int length : new int[] {0, 3, LARGE}) {
            int[] data = new int[length];
            int[] sent = {0};
            inAllModes(
                    world,
                    () -> System.arraycopy(pattern(sent[0]++, length), 0, data, 0, length),
                    () -> world.bsend(Buf.of(data), peer, 4),
                    in -> in.bsend(Buf.of(data), peer, 4),
                    () -> Arrays.fill(data, 0));
            world.barrier();
            for (int message = 0; message < 4; message++) {
                world.recv(data, peer, 4);
                assertArrayEquals(pattern(message, length), data);
            }
        }
        world.flushBuffered();
    }

    @MpiTest(ranks = 2)
    void theLimitRefusesAndThenRecovers(Comm world) {
        int peer = 1 - world.rank();
        int[] data = pattern(1, LARGE);
        world.setBufferLimit(4L * LARGE + 256);
        for (int round = 0; round < 2; round++) {
            world.bsend(Buf.of(data), peer, 0);
            assertFails(ErrorClass.BUFFER, "setBufferLimit", () -> world.bsend(Buf.of(new int[0]), peer, 0));
            world.bsend(Buf.of(data), Comm.PROC_NULL, 0);
            world.barrier();
            int[] received = new int[LARGE];
            world.recv(received, peer, 0);
            assertArrayEquals(data, received);
            world.flushBuffered();
        }
        world.setBufferLimit(256 << 20);
        assertFails(ErrorClass.ARG, "negative", () -> world.setBufferLimit(-1));
    }

    @MpiTest(ranks = 2)
    void aBufferedSendOutlivesItsArenaAndKeepsItsType(Comm world) {
        int peer = 1 - world.rank();
        try (Arena arena = Arena.ofConfined()) {
            world.bsend(Buf.of(arena.allocateFrom(JAVA_INT, pattern(2, LARGE)), Datatype.INT), peer, 0);
        }
        world.bsend(Buf.of(new int[2]), peer, 0);
        int[] received = new int[LARGE];
        world.recv(received, peer, 0);
        assertArrayEquals(pattern(2, LARGE), received);
        assertFails(ErrorClass.TYPE, "int", () -> world.recv(new double[1], peer, 0));
        world.flushBuffered();
    }

    @MpiTest(ranks = 2)
    void readySendsReachPostedReceives(Comm world) {
        int peer = 1 - world.rank();
        for (int length : new int[] {3, LARGE}) {
            Buf<int[]> data = Buf.of(pattern(world.rank(), length));
            int[] received = new int[length];
            Request[] posted = new Request[1];
            inAllModes(
                    world,
                    () -> {
                        Arrays.fill(received, 0);
                        posted[0] = world.irecv(Buf.of(received), peer, 0);
                        world.barrier();
                    },
                    () -> world.rsend(data, peer, 0),
                    in -> in.rsend(data, peer, 0),
                    () -> {
                        posted[0].await();
                        assertArrayEquals(pattern(peer, length), received);
                    });
        }
    }
}
