package io.jmpi.tests.collectives;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.Op;
import io.jmpi.Request;
import io.jmpi.junit.MpiTest;

class CommunicatorsTest {
    @MpiTest
    void aDuplicateHasItsOwnMessages(Comm world) {
        try (Comm twin = world.dup()) {
            assertEquals(world.rank(), twin.rank());
            int peer = 1 - world.rank();
            Request first = world.isend(Buf.of(new int[] {1}), peer, 0);
            Request second = twin.isend(Buf.of(new int[] {2}), peer, 0);
            int[] received = new int[2];
            twin.recv(Buf.of(received).slice(0, 1), Comm.ANY_SOURCE, Comm.ANY_TAG);
            world.recv(Buf.of(received).slice(1, 1), Comm.ANY_SOURCE, Comm.ANY_TAG);
            Request.awaitAll(first, second);
            assertArrayEquals(new int[] {2, 1}, received);
        }
    }

    @MpiTest(ranks = 7)
    void splitOrdersByKeyAndThenByRank(Comm world) {
        try (Comm part = world.split(world.rank() % 2, -(world.rank() / 4))) {
            int[] members = new int[part.size()];
            part.allgather(Buf.of(new int[] {world.rank()}), Buf.of(members));
            assertArrayEquals(world.rank() % 2 == 0 ? new int[] {4, 6, 0, 2} : new int[] {5, 1, 3}, members);
            assertEquals(world.rank(), members[part.rank()]);
            Sweep.run(part, 3);
        }
    }

    @MpiTest(ranks = 4)
    void partsSplitAgainAndReportTheirOwnRanks(Comm world) {
        try (Comm reversed = world.split(0, -world.rank());
                Comm pair = reversed.split(reversed.rank() / 2, 0)) {
            int[] theirs = new int[1];
            int source = pair.sendrecv(
                            Buf.of(new int[] {world.rank()}), 1 - pair.rank(), 0, Buf.of(theirs), Comm.ANY_SOURCE, 0)
                    .source();
            assertEquals(world.rank() % 2, source);
            assertEquals(world.rank() ^ 1, theirs[0]);
        }
    }

    @MpiTest(ranks = 3)
    void ranksThatMadeDifferentCommunicatorsStillAgreeOnTheNext(Comm world) {
        try (Comm part = world.split(world.rank() == 1 ? Comm.UNDEFINED : 5, 0)) {
            if (world.rank() == 1) {
                assertNull(part);
            } else {
                for (int i = 0; i < 100; i++) {
                    try (Comm twin = part.dup()) {
                        assertEquals(2 * i, twin.allreduce(i, Op.SUM));
                    }
                }
            }
            try (Comm twin = world.dup()) {
                assertEquals(3, twin.allreduce(world.rank(), Op.SUM));
            }
        }
    }

    @MpiTest
    void closingRefusesNewOperationsAndLetsPendingOnesFinish(Comm world) {
        Comm twin = world.dup();
        var sum = twin.nonblocking().allreduce(1, Op.SUM);
        twin.close();
        assertEquals(2, sum.get());
        assertEquals(
                ErrorClass.COMM, assertThrows(MpiException.class, twin::barrier).errorClass());
    }
}
