package io.jmpi.tests.comms;

import static io.jmpi.tests.support.Expectations.assertFails;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.jmpi.AttributeKey;
import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.ErrorClass;
import io.jmpi.Mpi;
import io.jmpi.Op;
import io.jmpi.junit.MpiTest;
import io.jmpi.tests.support.Expectations;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The tests that need a job of their own. */
class WholeJobTest {
    @MpiTest(ranks = 2)
    void aBufferedSendOutlivesItsSession(Comm world) throws InterruptedException {
        Suite.sendAndLeave(world);
    }

    @MpiTest(ranks = 2)
    void aBufferedSendToARankThatLeavesIsReportedAndHangsNothing(Comm world) {
        if (world.rank() == 0) {
            world.bsend(Buf.of(new int[Expectations.LARGE]), 1, 0);
            assertFails(ErrorClass.PROC_ABORTED, "lost", world::flushBuffered);
            world.bsend(Buf.of(new int[Expectations.LARGE]), 0, 0);
        }
    }

    @Test
    @Timeout(60)
    void theSessionDeletesTheAttributesOfSelfAndThenOfTheWorld() {
        List<String> deleted = new ArrayList<>();
        Mpi.runThreads(2, world -> {
            AttributeKey<Integer> key = new AttributeKey<>("k", (_, _) -> null, (comm, value) -> {
                int sum = world.allreduce(value, Op.SUM);
                if (world.rank() == 0) {
                    deleted.add(comm.name() + " " + sum);
                }
            });
            world.self().setAttribute(key, 1);
            world.setAttribute(key, 2);
        });
        assertEquals(List.of("MPI_COMM_SELF 2", "MPI_COMM_WORLD 4"), deleted);
    }

    /** With no credit, every message needs a handshake, so a collective that makes none has used the board. */
    @Test
    @Timeout(60)
    void aThousandOpenCommunicatorsHaveBoardsAndGiveThemBack() {
        Mpi.runThreads(2, Map.of("jmpi.unexpected-budget", "0"), world -> {
            for (int i = 0; i < 100; i++) {
                try (Comm twin = world.dup()) {
                    assertEquals(0, handshakesOfAnAllreduce(twin), "duplicate " + i);
                }
            }
            List<Comm> open = new ArrayList<>();
            for (int i = 0; i < 1000; i++) {
                open.add(world.dup());
            }
            assertEquals(0, handshakesOfAnAllreduce(open.getLast()), "with a thousand open");
            for (int i = 0; i < 100; i++) {
                open.add(world.dup());
            }
            assertEquals(1, handshakesOfAnAllreduce(open.getLast()), "with all sheets in use");
            open.forEach(Comm::close);
            world.barrier();
            assertEquals(0, handshakesOfAnAllreduce(world.dup()), "once they are closed");
        });
    }

    private static long handshakesOfAnAllreduce(Comm comm) {
        long before = comm.counters().get("handshakes");
        assertEquals(2, comm.allreduce(1, Op.SUM));
        return comm.counters().get("handshakes") - before;
    }
}
