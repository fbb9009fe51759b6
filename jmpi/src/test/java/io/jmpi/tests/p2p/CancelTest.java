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
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Message;
import io.jmpi.Request;
import io.jmpi.junit.MpiTest;
import java.time.Duration;
import java.util.Arrays;
import java.util.Optional;
import java.util.SplittableRandom;

class CancelTest {
    @MpiTest
    void cancelledReceiveLeavesTheMessageForTheNext(Comm world) {
        if (world.rank() == 0) {
            awaitSignal(world, 1);
            world.send(new int[] {5}, 1, 0);
            return;
        }
        int[] untouched = {1};
        Request cancelled = world.irecv(Buf.of(untouched), ANY_SOURCE, 0);
        cancelled.cancel();
        cancelled.cancel();
        assertTrue(cancelled.await().cancelled());
        assertEquals(0, cancelled.await().count());
        signal(world, 0);
        int[] received = new int[1];
        world.recv(received, 0, 0);
        assertEquals(5, received[0]);
        assertEquals(1, untouched[0]);
    }

    @MpiTest
    void unmatchedSendIsWithdrawn(Comm world) {
        for (int size : SIZES) {
            for (int dest = 0; dest < 2; dest++) {
                if (world.rank() == 0) {
                    Request send = world.nonblocking().ssend(Buf.of(new byte[size]), dest, 0);
                    send.cancel();
                    assertTrue(send.await().cancelled());
                }
                world.barrier();
                assertEquals(Optional.empty(), world.tryProbe(ANY_SOURCE, ANY_TAG));
                world.barrier();
            }
        }
    }

    @MpiTest
    void claimedSendIsNotWithdrawn(Comm world) {
        if (world.rank() == 0) {
            Request send = world.isend(Buf.of(pattern(1, LARGE)), 1, 0);
            awaitSignal(world, 1);
            send.cancel();
            signal(world, 1);
            assertFalse(send.await().cancelled());
            return;
        }
        Message message = world.claim(0, 0);
        signal(world, 0);
        awaitSignal(world, 0);
        byte[] received = new byte[LARGE];
        Request receive = message.irecv(Buf.of(received));
        receive.cancel();
        assertStatus(0, 0, LARGE, receive.await());
        assertArrayEquals(pattern(1, LARGE), received);
    }

    /** Both sides cancel at a random moment. The message must then arrive whole exactly once, or not at all. */
    @MpiTest
    void cancellingInMidTransferCorruptsNothing(Comm world) {
        SplittableRandom random = new SplittableRandom(world.rank());
        for (int round = 0; round < 45; round++) {
            int size = SIZES.get(round % 3);
            byte[] message = pattern(round, size);
            byte[] data = world.rank() == 0 ? message.clone() : new byte[size];
            world.barrier();
            Request request = world.rank() == 0 ? world.isend(Buf.of(data), 1, 0) : world.irecv(Buf.of(data), 0, 0);
            request.await(Duration.ofNanos(random.nextInt(1 << random.nextInt(20))));
            request.cancel();
            if (world.rank() == 0) {
                boolean withdrawn = request.await().cancelled();
                Arrays.fill(data, (byte) 0);
                world.send(new boolean[] {withdrawn}, 1, 1);
            } else {
                checkReceiver(world, request.await().cancelled(), data, message);
            }
        }
    }

    private static void checkReceiver(Comm world, boolean cancelled, byte[] data, byte[] message) {
        byte[] second = new byte[message.length];
        Request retry = world.irecv(Buf.of(second), 0, 0);
        boolean[] withdrawn = new boolean[1];
        world.recv(withdrawn, 0, 1);
        retry.cancel();
        boolean retried = !retry.await().cancelled();
        assertTrue(cancelled || !withdrawn[0], "a withdrawn message was received");
        assertEquals(cancelled && !withdrawn[0], retried, "a second receive got the message");
        assertArrayEquals(cancelled ? new byte[message.length] : message, data);
        assertArrayEquals(retried ? message : new byte[message.length], second);
    }

    @MpiTest
    void queuedSendsAreEitherWithdrawnOrDeliveredInOrder(Comm world) {
        boolean[] withdrawn = new boolean[400];
        if (world.rank() == 0) {
            Request[] sends = new Request[withdrawn.length];
            Arrays.setAll(sends, i -> world.isend(Buf.of(pattern(i, 20_000)), 1, 0));
            for (int i = sends.length - 1; i >= 0; i--) {
                sends[i].cancel();
            }
            for (int i = 0; i < sends.length; i++) {
                withdrawn[i] = sends[i].await().cancelled();
            }
            world.send(withdrawn, 1, 1);
            return;
        }
        world.recv(withdrawn, 0, 1);
        byte[] received = new byte[20_000];
        for (int i = 0; i < withdrawn.length; i++) {
            if (!withdrawn[i]) {
                world.recv(received, 0, 0);
                assertArrayEquals(pattern(i, 20_000), received);
            }
        }
        assertEquals(Optional.empty(), world.tryProbe(0, 0));
    }
}
