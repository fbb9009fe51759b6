package io.jmpi.tests.p2p;

import static io.jmpi.tests.p2p.Checks.LARGE;
import static io.jmpi.tests.p2p.Checks.assertFails;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.ErrorClass;
import io.jmpi.Mpi;
import io.jmpi.MpiSession;
import io.jmpi.Request;
import io.jmpi.junit.MpiTest;
import java.time.Duration;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What becomes of the calls and messages that are under way when a rank leaves. */
class LeavingTest {
    @MpiTest(timeoutSeconds = 10)
    void ranksLeaveWithClaimedMessagesUnreceived(Comm world) {
        int other = 1 - world.rank();
        world.isend(Buf.of(new byte[LARGE]), other, 0);
        assertEquals(LARGE, world.claim(other, 0).status().bytes());
        world.barrier();
    }

    @MpiTest
    void aTimedWaitForARankThatHasLeftTimesOut(Comm world) {
        if (world.rank() == 0) {
            Request receive = world.irecv(Buf.of(new int[1]), 1, 0);
            assertFails(ErrorClass.PROC_ABORTED, () -> world.recv(new int[1], 1, 1), "already finished");
            assertFalse(receive.await(Duration.ofMillis(200)));
            receive.cancel();
            assertTrue(receive.await().cancelled());
        }
    }

    @MpiTest
    void aSendToARankThatHasLeftCanBeTestedAndCancelled(Comm world) {
        if (world.rank() == 0) {
            Request send = world.nonblocking().ssend(Buf.of(new int[1]), 1, 0);
            assertFails(ErrorClass.PROC_ABORTED, () -> world.recv(new int[1], 1, 1), "already finished");
            assertFalse(send.await(Duration.ofMillis(200)));
            assertFalse(send.test());
            send.cancel();
            assertTrue(send.await().cancelled());
        }
    }

    @MpiTest
    void aWithdrawnMessageIsNotOvertaken(Comm world) {
        int[] got = new int[LARGE];
        if (world.rank() == 0) {
            world.send(new int[] {1}, 1, 0);
            world.isend(Buf.of(got), 1, 0);
            world.send(new int[] {3}, 1, 0);
            world.send(new int[] {4}, 1, 1);
            return;
        }
        assertFails(ErrorClass.PROC_ABORTED, () -> world.recv(got, 0, 2), "already finished");
        world.recv(got, 0, 0);
        assertEquals(1, got[0]);
        for (int i = 0; i < 3; i++) {
            assertFails(ErrorClass.PROC_ABORTED, () -> world.recv(got, 0, 0), "already finished");
        }
        world.recv(got, 0, 1);
        assertEquals(4, got[0]);
    }

    @ParameterizedTest
    @ValueSource(strings = {"recv", "send", "ssend", "sendrecv"})
    @Timeout(60)
    void aBlockedCallFailsWhenAnotherThreadClosesTheSession(String call) throws Exception {
        MpiSession session = Mpi.init();
        FutureTask<Boolean> blocked = new FutureTask<>(
                () -> assertFails(ErrorClass.COMM, () -> block(session.world(), call), "closed"), true);
        Thread thread = Thread.ofPlatform().daemon().start(blocked);
        while (LockSupport.getBlocker(thread) == null && thread.isAlive()) {
            Thread.sleep(1);
        }
        session.close();
        blocked.get();
    }

    private static void block(Comm world, String call) {
        Buf<byte[]> data = Buf.of(new byte[LARGE]);
        switch (call) {
            case "recv" -> world.recv(data, 0, 0);
            case "send" -> world.send(data, 0, 0);
            case "ssend" -> world.ssend(data, 0, 0);
            default -> world.sendrecv(data, 0, 0, Comm.PROC_NULL, 0);
        }
    }
}
