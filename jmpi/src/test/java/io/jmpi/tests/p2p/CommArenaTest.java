package io.jmpi.tests.p2p;

import static io.jmpi.tests.p2p.Checks.LARGE;
import static io.jmpi.tests.p2p.Checks.awaitSignal;
import static io.jmpi.tests.p2p.Checks.inThread;
import static io.jmpi.tests.p2p.Checks.pattern;
import static io.jmpi.tests.p2p.Checks.signal;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Datatype;
import io.jmpi.Op;
import io.jmpi.Request;
import io.jmpi.junit.MpiTest;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** The close of {@link Comm#newArena()} waits for a pending send, however its bytes move. */
class CommArenaTest {
    @MpiTest
    void closeWaitsOnTheCopyingPath(Comm world) throws Exception {
        assertCloseWaits(world);
    }

    @MpiTest
    void closeWaitsForACollective(Comm world) throws Exception {
        if (world.rank() == 1) {
            Thread.sleep(100);
        }
        Request sum;
        try (Arena arena = world.newArena()) {
            MemorySegment segment = arena.allocateFrom(ValueLayout.JAVA_INT, 20 + world.rank());
            sum = world.nonblocking().allreduce(Buf.of(segment, Datatype.INT), Op.SUM);
        }
        assertTrue(sum.test());
    }

    @MpiTest(ranks = 1)
    void closeDoesNotWaitForAReceiveThatCameLater(Comm world) throws Exception {
        for (int round = 0; round < 20; round++) {
            Arena arena = world.newArena();
            Request inArena = world.irecv(Buf.of(arena.allocate(ValueLayout.JAVA_INT), Datatype.INT), 0, 0);
            Future<Boolean> closed = inThread(() -> {
                arena.close();
                return true;
            });
            assertThrows(TimeoutException.class, () -> closed.get(10, TimeUnit.MILLISECONDS));
            world.send(new int[1], 0, 0);
            inArena.await();
            Request later = world.irecv(Buf.of(new int[1]), 0, 1); // it reuses the first one's operation
            closed.get();
            later.cancel();
            assertTrue(later.await().cancelled());
        }
    }

    static void assertCloseWaits(Comm world) throws Exception {
        if (world.rank() == 1) {
            awaitSignal(world, 0);
            byte[] received = new byte[LARGE];
            world.recv(received, 0, 0);
            assertArrayEquals(pattern(1, LARGE), received);
            return;
        }
        Arena arena = world.newArena();
        MemorySegment segment = arena.allocateFrom(ValueLayout.JAVA_BYTE, pattern(1, LARGE));
        Request send = world.isend(Buf.of(segment, Datatype.BYTE), 1, 0);
        Future<Boolean> closed = inThread(() -> {
            arena.close();
            return true;
        });
        assertThrows(TimeoutException.class, () -> closed.get(50, TimeUnit.MILLISECONDS));
        signal(world, 1);
        closed.get();
        send.await();
        assertFalse(segment.scope().isAlive());
    }
}
