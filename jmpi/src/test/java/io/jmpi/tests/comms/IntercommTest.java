package io.jmpi.tests.comms;

import static io.jmpi.tests.comms.Checks.members;
import static io.jmpi.tests.comms.Checks.ranksIn;
import static io.jmpi.tests.support.Expectations.assertFails;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertInstanceOf;
import static org.junit.jupiter.api.Assertions.assertNull;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.ErrorClass;
import io.jmpi.Group;
import io.jmpi.Intercomm;
import io.jmpi.Op;
import io.jmpi.Request;
import io.jmpi.Similarity;
import io.jmpi.Status;
import io.jmpi.junit.MpiTest;
import java.util.stream.IntStream;

class IntercommTest {
    private static final int[] EVENS = {0, 2, 4};
    private static final int[] ODDS = {1, 3};

    /** The leaders are each side's rank 1. */
    private static Intercomm evensAndOdds(Comm world) {
        try (Comm side = world.split(world.rank() % 2, 0)) {
            return side.intercomm(1, side.rank() == 1 ? world : null, world.rank() % 2 == 0 ? 3 : 2, 7);
        }
    }

    /** Checks the groups, and that messages really reach those ranks. */
    private static void assertJoins(Comm world, int[] local, int[] remote, Intercomm inter) {
        assertArrayEquals(local, ranksIn(world, inter.group()));
        assertArrayEquals(remote, ranksIn(world, inter.remoteGroup()));
        assertEquals(local.length, inter.size());
        assertEquals(world.rank(), local[inter.rank()]);
        Request[] sends = IntStream.range(0, inter.remoteSize())
                .mapToObj(peer -> inter.isend(Buf.of(new int[] {world.rank(), remote[peer]}), peer, 3))
                .toArray(Request[]::new);
        for (int i = 0; i < remote.length; i++) {
            int[] message = new int[2];
            Status status = inter.probe(Comm.ANY_SOURCE, Comm.ANY_TAG);
            assertEquals(
                    status.source(), inter.recv(message, status.source(), 3).source());
            assertArrayEquals(new int[] {remote[status.source()], world.rank()}, message);
        }
        Request.awaitAll(sends);
        assertEquals(IntStream.of(remote).sum(), inter.allreduce(world.rank(), Op.SUM));
    }

    @MpiTest(ranks = 5)
    void addressesTheRemoteGroupAndDuplicates(Comm world) {
        boolean even = world.rank() % 2 == 0;
        try (Intercomm inter = evensAndOdds(world);
                Intercomm twin = inter.dup();
                Comm later = inter.nonblocking().dup().get()) {
            for (Intercomm each : new Intercomm[] {inter, twin, assertInstanceOf(Intercomm.class, later)}) {
                assertJoins(world, even ? EVENS : ODDS, even ? ODDS : EVENS, each);
            }
            assertEquals(Similarity.CONGRUENT, inter.compare(twin));
            try (Comm side = world.split(world.rank() % 2, 0)) {
                assertEquals(Similarity.UNEQUAL, inter.compare(side));
            }
        }
    }

    @MpiTest(ranks = 5)
    void mergePutsTheLowGroupFirst(Comm world) {
        try (Intercomm inter = evensAndOdds(world);
                Comm evensHigh = inter.merge(world.rank() % 2 == 0);
                Comm oddsHigh = inter.merge(world.rank() % 2 == 1)) {
            assertArrayEquals(new int[] {1, 3, 0, 2, 4}, members(evensHigh, world));
            assertArrayEquals(new int[] {0, 2, 4, 1, 3}, members(oddsHigh, world));
            assertFails(ErrorClass.ARG, "high", () -> inter.merge(world.rank() == 0));
        }
    }

    @MpiTest(ranks = 5)
    void splitAndCreateNeedBothSides(Comm world) {
        boolean even = world.rank() % 2 == 0;
        int[] evens = {4, 0};
        int[] odds = {3, 1};
        try (Intercomm inter = evensAndOdds(world);
                Intercomm split = inter.split(world.rank() == 2 ? 8 : 0, -world.rank());
                Intercomm created = inter.create(world.group().include(even ? evens : odds));
                Intercomm reversed = inter.split(0, even ? 0 : -world.rank())) {
            for (Intercomm part : new Intercomm[] {split, created}) {
                if (world.rank() == 2) {
                    assertNull(part);
                } else {
                    assertJoins(world, even ? evens : odds, even ? odds : evens, part);
                }
            }
            assertEquals(Similarity.SIMILAR, inter.compare(reversed));
            assertNull(inter.create(even ? Group.EMPTY : inter.group()));
        }
    }

    @MpiTest(ranks = 5)
    void whatIsUndefinedThrowsAndLeavesItUsable(Comm world) {
        Buf<int[]> data = Buf.of(new int[6]);
        try (Intercomm inter = evensAndOdds(world)) {
            assertFails(ErrorClass.COMM, "intercommunicator", () -> inter.scan(data, Op.SUM));
            assertFails(ErrorClass.COMM, "exscan", () -> inter.persistent().exscan(data, Op.SUM));
            assertFails(ErrorClass.COMM, "in-place", () -> inter.allreduce(data, Op.SUM));
            assertFails(ErrorClass.COMM, "in-place", () -> inter.nonblocking().alltoall(data));
            assertFails(ErrorClass.COMM, "allgathered", () -> inter.allgathered(data));
            assertFails(ErrorClass.COMM, "splitByHost", () -> inter.splitByHost(0));
            assertFails(ErrorClass.COMM, "tag", () -> inter.create(inter.group(), 0));
            assertFails(ErrorClass.ROOT, "root", () -> inter.bcast(data, inter.remoteSize()));
            assertFails(ErrorClass.RANK, "destination", () -> inter.send(data, inter.remoteSize(), 0));
            assertFails(ErrorClass.ROOT, "root", () -> world.bcast(data, Intercomm.ROOT));
            assertEquals(
                    inter.remoteSize(), inter.nonblocking().allreduce(1, Op.SUM).get());
        }
        assertFails(ErrorClass.GROUP, "both groups", () -> world.intercomm(0, world, 0, 0));
    }
}
