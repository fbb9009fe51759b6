package io.jmpi.tests.comms;

import static io.jmpi.tests.comms.Checks.members;
import static io.jmpi.tests.support.Expectations.assertFails;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertSame;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.ErrorClass;
import io.jmpi.Group;
import io.jmpi.Op;
import io.jmpi.Pending;
import io.jmpi.Request;
import io.jmpi.Similarity;
import io.jmpi.junit.MpiTest;
import java.util.concurrent.FutureTask;

class ConstructorsTest {
    @MpiTest(ranks = 2)
    void selfHoldsOnlyTheCaller(Comm world) {
        Comm self = world.self();
        self.close();
        assertSame(self, world.self());
        assertEquals("MPI_COMM_SELF", self.name());
        assertArrayEquals(new int[] {world.rank()}, members(self, world));
        assertEquals(world.group().include(world.rank()), self.group());
    }

    @MpiTest(ranks = 5)
    void createTakesDisjointGroups(Comm world) {
        int[] mine = world.rank() == 2 ? new int[0] : world.rank() % 3 == 0 ? new int[] {3, 0} : new int[] {1, 4};
        try (Comm part = world.create(world.group().include(mine))) {
            assertArrayEquals(mine, part == null ? new int[0] : members(part, world));
        }
        assertFails(ErrorClass.GROUP, "outside", () -> world.self().create(world.group()));
    }

    @MpiTest(ranks = 2)
    void createNoticesDifferentGroups(Comm world) {
        Group mineFirst = world.group().include(world.rank(), 1 - world.rank());
        assertFails(ErrorClass.GROUP, "different groups", () -> world.create(mineFirst));
    }

    @MpiTest(ranks = 5)
    void createWithATagNeedsOnlyTheMembers(Comm world) throws Exception {
        int[] token = new int[1];
        Request wildcard = world.irecv(Buf.of(token), Comm.ANY_SOURCE, Comm.ANY_TAG);
        Pending<Integer> pending = world.nonblocking().allreduce(1, Op.SUM);
        if (world.rank() % 2 == 0) {
            FutureTask<int[]> other = new FutureTask<>(() -> createAndList(world, 1, 2, 0, 4));
            Thread.ofPlatform().daemon().start(other);
            assertArrayEquals(new int[] {4, 2, 0}, createAndList(world, Integer.MAX_VALUE, 4, 2, 0));
            assertArrayEquals(new int[] {2, 0, 4}, other.get());
        }
        assertNull(world.create(Group.EMPTY, 0));
        assertEquals(5, pending.get());
        world.send(new int[] {9}, world.rank(), 1);
        wildcard.await();
        assertEquals(9, token[0]);
        assertFails(ErrorClass.TAG, "-1", () -> world.create(world.group(), -1));
    }

    private static int[] createAndList(Comm world, int tag, int... ranks) {
        try (Comm part = world.create(world.group().include(ranks), tag)) {
            return members(part, world);
        }
    }

    @MpiTest(ranks = 3)
    void nonblockingDupDoesNotWaitForPeers(Comm world) {
        if (world.rank() == 1) {
            world.recv(new int[0], 0, 0);
        }
        Pending<Comm> first = world.nonblocking().dup();
        Pending<Comm> second = world.nonblocking().dup();
        if (world.rank() == 0) {
            world.send(new int[0], 1, 0);
        }
        try (Comm b = second.get();
                Comm a = first.get()) {
            assertSame(a, first.get());
            Pending<Integer> onA = a.nonblocking().allreduce(1, Op.SUM);
            assertEquals(30, b.allreduce(10, Op.SUM));
            assertEquals(3, onA.get());
        }
    }

    @MpiTest(ranks = 2)
    void comparesInFourDegrees(Comm world) {
        try (Comm twin = world.dup();
                Comm reversed = world.split(0, -world.rank())) {
            assertEquals(Similarity.IDENTICAL, world.compare(world));
            assertEquals(Similarity.CONGRUENT, world.compare(twin));
            assertEquals(Similarity.SIMILAR, world.compare(reversed));
            assertEquals(Similarity.UNEQUAL, world.compare(world.self()));
        }
    }

    /** The root of a broadcast runs ahead and closes, while the others still read its sheet. */
    @MpiTest(ranks = 3)
    void reusedSheetsHoldNothingOld(Comm world) {
        for (int round = 0; round < 60; round++) {
            try (Comm twin = world.dup()) {
                assertEquals(3 * round, twin.allreduce(round, Op.SUM));
                for (int i = 0; i < round % 20; i++) {
                    assertEquals(100 * round + i, twin.bcastInt(world.rank() == 0 ? 100 * round + i : -1, 0));
                }
            }
            world.self().dup().close();
        }
    }
}
