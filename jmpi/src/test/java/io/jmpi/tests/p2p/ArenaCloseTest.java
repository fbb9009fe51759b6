package io.jmpi.tests.p2p;

import static io.jmpi.tests.p2p.Checks.LARGE;
import static io.jmpi.tests.p2p.Checks.SIZES;
import static io.jmpi.tests.p2p.Checks.assertFails;
import static io.jmpi.tests.p2p.Checks.awaitSignal;
import static io.jmpi.tests.p2p.Checks.pattern;
import static io.jmpi.tests.p2p.Checks.signal;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Datatype;
import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.Request;
import io.jmpi.junit.MpiTest;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.SplittableRandom;

class ArenaCloseTest {
    private static final int SIZE = 4 << 20;

    private static MemorySegment filled(Arena arena, byte[] bytes) {
        return arena.allocate(bytes.length).copyFrom(MemorySegment.ofArray(bytes));
    }

    private static Request start(Comm world, Buf<?> data) {
        return world.rank() == 0 ? world.isend(data, 1, 0) : world.irecv(data, 0, 0);
    }

    @MpiTest
    void receiveIntoAClosedArenaFails(Comm world) {
        for (int size : SIZES) {
            if (world.rank() == 0) {
                awaitSignal(world, 1);
                succeeds(world.isend(Buf.of(pattern(1, size)), 1, 0));
            } else {
                Request receive;
                try (Arena arena = Arena.ofShared()) {
                    receive = world.irecv(Buf.of(arena.allocate(size), Datatype.BYTE), 0, 0);
                }
                signal(world, 0);
                assertFails(ErrorClass.BUFFER, receive::await, "closed");
            }
            assertStillTalking(world, size);
        }
    }

    @MpiTest
    void sendFromAClosedArenaFailsOnBothSides(Comm world) {
        if (world.rank() == 0) {
            Request send;
            try (Arena arena = Arena.ofShared()) {
                send = world.isend(Buf.of(arena.allocate(SIZE), Datatype.BYTE), 1, 0);
            }
            signal(world, 1);
            assertFails(ErrorClass.BUFFER, send::await, "closed");
        } else {
            awaitSignal(world, 0);
            assertThrows(MpiException.class, () -> world.recv(new byte[SIZE], 0, 0));
        }
        assertStillTalking(world, LARGE);
    }

    /** Memory is allocated again right after the close, so that a late write or read would land in it. */
    @MpiTest
    void closingInMidTransferCorruptsNothing(Comm world) {
        SplittableRandom random = new SplittableRandom(5);
        byte[] message = pattern(1, SIZE);
        byte[] canary = pattern(2, SIZE);
        for (int round = 0; round < 16; round++) {
            Duration delay = Duration.ofNanos(random.nextInt(1 << random.nextInt(16, 23)));
            byte[] initial = world.rank() == 0 ? message : new byte[SIZE];
            if (world.rank() == round % 2) {
                Request request;
                try (Arena arena = round % 4 < 2 ? Arena.ofShared() : world.newArena()) {
                    Buf<byte[]> data = Buf.of(filled(arena, initial), Datatype.BYTE);
                    world.barrier();
                    request = start(world, data);
                    request.await(delay);
                }
                try (Arena arena = Arena.ofConfined()) {
                    MemorySegment reused = filled(arena, canary);
                    succeeds(request);
                    world.barrier();
                    assertEquals(-1, reused.mismatch(MemorySegment.ofArray(canary)));
                }
            } else {
                world.barrier();
                if (succeeds(start(world, Buf.of(initial)))) {
                    assertArrayEquals(message, initial);
                }
                world.barrier();
            }
        }
        assertStillTalking(world, LARGE);
    }

    /** Waits, and accepts only the failure that a closed arena causes. */
    private static boolean succeeds(Request request) {
        try {
            request.await();
            return true;
        } catch (MpiException e) {
            assertEquals(ErrorClass.BUFFER, e.errorClass(), e::toString);
            return false;
        }
    }

    private static void assertStillTalking(Comm world, int size) {
        int peer = 1 - world.rank();
        byte[] data = pattern(10 + world.rank(), size);
        world.sendrecv(Buf.of(data), peer, 0, peer, 0);
        assertArrayEquals(pattern(10 + peer, size), data);
    }
}
