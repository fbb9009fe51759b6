package io.jmpi.tests.p2p;

import static io.jmpi.Comm.ANY_SOURCE;
import static io.jmpi.Comm.ANY_TAG;
import static io.jmpi.tests.p2p.Checks.SIZES;
import static io.jmpi.tests.p2p.Checks.assertFails;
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
import io.jmpi.ErrorClass;
import io.jmpi.PersistentRequest;
import io.jmpi.Request;
import io.jmpi.Status;
import io.jmpi.junit.MpiTest;
import java.util.Optional;

class PersistentTest {
    @MpiTest
    void eachStartMovesThePresentContents(Comm world) {
        int peer = 1 - world.rank();
        for (int size : SIZES) {
            byte[] outgoing = new byte[size];
            byte[] incoming = new byte[size];
            try (PersistentRequest send = world.persistent().send(Buf.of(outgoing), peer, 1);
                    PersistentRequest receive = world.persistent().recv(Buf.of(incoming), peer, ANY_TAG)) {
                for (int round = 0; round < 4; round++) {
                    System.arraycopy(pattern(2L * round + world.rank(), size), 0, outgoing, 0, size);
                    PersistentRequest.startAll(send, receive);
                    Request.awaitAll(send, receive);
                    assertStatus(peer, 1, size, receive.await());
                    assertArrayEquals(pattern(2L * round + peer, size), incoming);
                }
            }
        }
    }

    @MpiTest(ranks = 3)
    void wildcardsStayWildAcrossStarts(Comm world) {
        if (world.rank() > 0) {
            awaitSignal(world, 0);
            world.send(new int[world.rank()], 0, 10 + world.rank());
            return;
        }
        try (PersistentRequest receive = world.persistent().recv(Buf.of(new int[2]), ANY_SOURCE, ANY_TAG)) {
            receive.start();
            signal(world, 1);
            Status first = receive.await();
            receive.start();
            signal(world, 2);
            assertStatus(2, 12, 2, receive.await());
            assertStatus(1, 11, 1, first);
        }
    }

    @MpiTest(ranks = 3)
    void sendrecvRestarts(Comm world) {
        int right = (world.rank() + 1) % 3;
        int left = (world.rank() + 2) % 3;
        int[] token = {world.rank()};
        int[] copy = new int[1];
        try (PersistentRequest shift = world.persistent().sendrecv(Buf.of(token), right, 0, left, 0);
                PersistentRequest look = world.persistent().sendrecv(Buf.of(token), left, 1, Buf.of(copy), right, 1)) {
            for (int round = 1; round <= 4; round++) {
                shift.start();
                assertStatus(left, 0, 1, shift.await());
                assertEquals(Math.floorMod(world.rank() - round, 3), token[0]);
                look.start();
                look.await();
                assertEquals(Math.floorMod(right - round, 3), copy[0]);
            }
        }
    }

    @MpiTest(ranks = 1)
    void stateIsChecked(Comm world) {
        PersistentRequest send = world.persistent().ssend(Buf.of(new int[] {5}), 0, 0);
        assertStatus(ANY_SOURCE, ANY_TAG, 0, send.await());
        assertEquals(-1, Request.awaitAny(send));
        assertEquals(Optional.empty(), world.tryProbe(0, 0));

        send.start();
        assertFalse(send.test());
        assertFails(ErrorClass.REQUEST, send::start);
        send.close();
        int[] received = new int[1];
        world.recv(received, 0, 0);
        assertEquals(5, received[0]);
        assertEquals(0, Request.awaitAny(send));
        assertFails(ErrorClass.REQUEST, send::start);
    }

    @MpiTest(ranks = 1)
    void restartsAfterACancelAndAfterAFailure(Comm world) {
        int[] received = new int[1];
        try (PersistentRequest receive = world.persistent().recv(Buf.of(received), 0, 0)) {
            receive.start();
            receive.cancel();
            assertTrue(receive.await().cancelled());
            receive.start();
            world.send(new int[2], 0, 0);
            assertFails(ErrorClass.TRUNCATE, receive::await);
            receive.start();
            world.send(new int[] {8}, 0, 0);
            assertStatus(0, 0, 1, receive.await());
            assertEquals(8, received[0]);
        }
    }
}
