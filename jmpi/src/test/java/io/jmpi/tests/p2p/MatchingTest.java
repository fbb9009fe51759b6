package io.jmpi.tests.p2p;

import static io.jmpi.Comm.ANY_SOURCE;
import static io.jmpi.Comm.ANY_TAG;
import static io.jmpi.tests.p2p.Checks.LARGE;
import static io.jmpi.tests.p2p.Checks.SIZES;
import static io.jmpi.tests.p2p.Checks.assertStatus;
import static io.jmpi.tests.p2p.Checks.awaitSignal;
import static io.jmpi.tests.p2p.Checks.pattern;
import static io.jmpi.tests.p2p.Checks.signal;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Op;
import io.jmpi.Request;
import io.jmpi.Status;
import io.jmpi.junit.MpiTest;
import java.util.Arrays;

class MatchingTest {
    private static final int MESSAGES = 12;

    /** Large and small in turn, so that a small message has every chance to overtake. */
    private static int sizeOf(int message) {
        return SIZES.get(2 - message % 3);
    }

    @MpiTest
    void waitingMessagesMatchInTheOrderSent(Comm world) {
        if (world.rank() == 0) {
            Request[] sends = sendAll(world);
            signal(world, 1);
            Request.awaitAll(sends);
        } else {
            awaitSignal(world, 0);
            for (int i = 0; i < MESSAGES; i++) {
                byte[] received = new byte[LARGE];
                assertMessage(i, receive(world, i, received), received);
            }
        }
    }

    @MpiTest
    void postedReceivesMatchInTheOrderPosted(Comm world) {
        if (world.rank() == 0) {
            awaitSignal(world, 1);
            Request.awaitAll(sendAll(world));
        } else {
            byte[][] received = new byte[MESSAGES][LARGE];
            Request[] receives = new Request[MESSAGES];
            Arrays.setAll(receives, i -> receive(world, i, received[i]));
            signal(world, 0);
            for (int i = MESSAGES - 1; i >= 0; i--) {
                assertMessage(i, receives[i], received[i]);
            }
        }
    }

    private static Request[] sendAll(Comm world) {
        Request[] sends = new Request[MESSAGES];
        Arrays.setAll(
                sends,
                i -> i % 5 == 4
                        ? world.nonblocking().ssend(Buf.of(pattern(i, sizeOf(i))), 1, 9)
                        : world.isend(Buf.of(pattern(i, sizeOf(i))), 1, 9));
        return sends;
    }

    /** Goes through the four mixes of wildcards. */
    private static Request receive(Comm world, int message, byte[] into) {
        return world.irecv(Buf.of(into), (message & 1) == 0 ? ANY_SOURCE : 0, (message & 2) == 0 ? 9 : ANY_TAG);
    }

    private static void assertMessage(int message, Request request, byte[] received) {
        assertStatus(0, 9, sizeOf(message), request.await());
        assertArrayEquals(pattern(message, sizeOf(message)), Arrays.copyOf(received, sizeOf(message)));
    }

    @MpiTest(ranks = 3)
    void sourceAndTagPickAmongWaitingMessages(Comm world) {
        if (world.rank() > 0) {
            Request[] sends = new Request[50];
            Arrays.setAll(sends, tag -> world.isend(Buf.of(new int[] {world.rank(), tag}), 0, tag));
            Request.awaitAll(sends);
            return;
        }
        int[] received = new int[2];
        for (int tag = 49; tag >= 0; tag--) {
            for (int source = 2; source > 0; source--) {
                assertStatus(source, tag, 2, world.recv(received, source, tag));
                assertArrayEquals(new int[] {source, tag}, received);
            }
        }
    }

    @MpiTest(ranks = 3)
    void wildcardsKeepEachSendersOrder(Comm world) {
        int each = 500;
        if (world.rank() > 0) {
            for (int i = 0; i < each; i++) {
                world.send(new int[] {world.rank(), i}, 0, i % 7);
            }
            return;
        }
        int[] next = new int[3];
        int[] received = new int[2];
        for (int i = 0; i < 2 * each; i++) {
            Status status = world.recv(received, ANY_SOURCE, ANY_TAG);
            int expected = next[status.source()]++;
            assertArrayEquals(new int[] {status.source(), expected}, received);
            assertEquals(expected % 7, status.tag());
        }
    }

    @MpiTest
    void wildcardsMatchNeitherCollectivesNorOtherCommunicators(Comm world) {
        int peer = 1 - world.rank();
        int[] received = new int[1];
        Request wildcard = world.irecv(Buf.of(received), ANY_SOURCE, ANY_TAG);
        try (Comm copy = world.dup()) {
            int[] swapped = {world.rank()};
            copy.sendrecv(Buf.of(swapped), peer, 0, peer, 0);
            assertEquals(peer, swapped[0]);
        }
        assertEquals(1, world.allreduce(world.rank(), Op.SUM));
        assertFalse(wildcard.test());
        world.barrier();
        world.send(new int[] {42}, peer, 5);
        assertStatus(peer, 5, 1, wildcard.await());
        assertEquals(42, received[0]);
    }

    @MpiTest
    void pendingOperationsOutliveTheirCommunicator(Comm world) {
        byte[] data = world.rank() == 0 ? pattern(1, LARGE) : new byte[LARGE];
        Request request;
        try (Comm copy = world.dup()) {
            request = world.rank() == 0 ? copy.isend(Buf.of(data), 1, 0) : copy.irecv(Buf.of(data), 0, 0);
        }
        request.await();
        assertArrayEquals(pattern(1, LARGE), data);
    }

    @MpiTest
    void twoRanksMayFloodEachOther(Comm world) {
        int peer = 1 - world.rank();
        Request[] sends = new Request[1000];
        Arrays.setAll(sends, i -> world.isend(Buf.of(pattern(i, 3000)), peer, 0));
        byte[] received = new byte[3000];
        for (int i = 0; i < sends.length; i++) {
            world.recv(received, peer, 0);
            assertArrayEquals(pattern(i, 3000), received);
        }
        Request.awaitAll(sends);
    }
}
