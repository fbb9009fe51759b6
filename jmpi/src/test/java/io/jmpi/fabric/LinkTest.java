package io.jmpi.fabric;

import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.core.transport.RemoteMemory;
import io.jmpi.core.transport.Transport;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Puts and gets between transports, with recalls, losses and full queues. */
@Timeout(60)
class LinkTest {
    private static final int BYTES = 4 << 20;

    private enum End {
        NONE,
        DONE,
        CUT_OFF,
        BAD_BUFFER
    }

    /** One rank's shared memory. */
    private static final class Part {
        final MemorySegment memory;
        final RemoteMemory.Share share;

        private final FakeCluster cluster;
        private final int rank;

        Part(FakeCluster cluster, int rank) {
            this.cluster = cluster;
            this.rank = rank;
            memory = cluster.allocateRandom(BYTES);
            share = requireNonNull(cluster.rank(rank).remote.share(memory.address(), BYTES));
        }

        RemoteMemory.Link linkFrom(int origin) {
            return cluster.rank(origin).remote.link(rank, share.id());
        }
    }

    /** At the very moment at which it is done, both ends must be equal. */
    private static final class Access implements RemoteMemory.Outcome {
        final boolean started;
        End end = End.NONE;

        private final MemorySegment buffer;
        private final MemorySegment range;

        Access(RemoteMemory.Link link, boolean put, MemorySegment buffer, boolean leased, Part part, long position) {
            this.buffer = buffer;
            range = part.memory.asSlice(position, buffer.byteSize());
            long address = leased ? buffer.address() : 0;
            started = link.start(new RemoteMemory.Access(put, buffer, 0, address, position, buffer.byteSize(), this));
        }

        boolean isOver() {
            return end != End.NONE;
        }

        private void endWith(End how) {
            assertEquals(End.NONE, end);
            end = how;
        }

        @Override
        public void onDone() {
            assertEquals(-1, buffer.mismatch(range));
            endWith(End.DONE);
        }

        @Override
        public void onCutOff() {
            endWith(End.CUT_OFF);
        }

        @Override
        public void onBadBuffer(IllegalStateException cause) {
            endWith(End.BAD_BUFFER);
        }
    }

    private static Access whole(FakeCluster cluster, RemoteMemory.Link link, boolean put, Part part) {
        return new Access(link, put, cluster.allocateRandom(BYTES), false, part, 0);
    }

    @ParameterizedTest
    @ValueSource(longs = {0, 1, 2, 3, 4, 5})
    void manyAccessesOfAllKindsEndOnlyOnceTheirDataIsThere(long seed) {
        FakeCluster cluster = new FakeCluster(3, seed, false, device -> device.largestBytes = seed < 3 ? BYTES : 3000);
        MemorySegment arena = cluster.allocateRandom(2 * BYTES);
        cluster.rank(0).remote.adopt(arena.address(), arena.byteSize());
        List<Access> accesses = new ArrayList<>();
        for (int target = 1; target <= 2; target++) {
            Part part = new Part(cluster, target);
            RemoteMemory.Link link = part.linkFrom(0);
            for (int at = 0, bytes; at < BYTES; at += bytes) {
                bytes = Math.min(BYTES - at, 1 + cluster.random.nextInt(1 << cluster.random.nextInt(21)));
                MemorySegment buffer = cluster.random.nextBoolean()
                        ? arena.asSlice((target - 1L) * BYTES + at, bytes)
                        : cluster.allocateRandom(bytes);
                accesses.add(
                        new Access(link, cluster.random.nextBoolean(), buffer, cluster.random.nextBoolean(), part, at));
            }
        }
        cluster.runUntil(() -> accesses.stream().allMatch(Access::isOver));
        assertTrue(accesses.stream().allMatch(access -> access.end == End.DONE));
        FakeCluster.Rank origin = cluster.rank(0);
        assertEquals(2L * BYTES, origin.counter("bytes.put") + origin.counter("bytes.got"));
        assertTrue(cluster.device(0).bytesRegistered() <= arena.byteSize() + Staging.MOST_BYTES);
        assertEquals(1, cluster.device(1).registrations);
    }

    @ParameterizedTest
    @ValueSource(longs = {0, 1, 2})
    void aRecallStopsAllOriginsBeforeTheKeyCloses(long seed) {
        FakeCluster cluster = new FakeCluster(4, seed, false);
        Part part = new Part(cluster, 0);
        RemoteMemory.Link link = part.linkFrom(1);
        List<Access> moving = List.of(whole(cluster, link, true, part), whole(cluster, part.linkFrom(2), true, part));
        cluster.runUntil(() -> cluster.rank(1).counter("bytes.put") > 0);

        AtomicBoolean recalled = new AtomicBoolean();
        part.share.recall(() -> recalled.set(true));
        Access late = whole(cluster, part.linkFrom(3), false, part);
        cluster.runUntil(recalled::get);
        part.share.close();
        assertEquals(0, cluster.device(0).bytesRegistered());
        cluster.runFor(1000);

        assertEquals(0, cluster.device(0).refusedAccesses);
        assertEquals(End.CUT_OFF, late.end);
        assertTrue(moving.stream().allMatch(access -> access.end == End.CUT_OFF));
        assertFalse(whole(cluster, link, true, part).started);
        assertEquals(Map.of(), cluster.rank(1).losses);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aWriteThatIsLostWithItsConnectionNeverPassesForDone(boolean queueFull) {
        FakeCluster cluster = new FakeCluster(2, 0, false);
        Part part = new Part(cluster, 1);
        RemoteMemory.Link link = part.linkFrom(0);
        cluster.runUntil(whole(cluster, link, true, part)::isOver);

        cluster.device(0).refusesReads = queueFull;
        Access put = new Access(link, true, cluster.allocateRandom(5000), false, part, 0);
        cluster.device(0).reset();
        cluster.device(0).refusesReads = false;
        cluster.runUntil(put::isOver);
        assertEquals(queueFull ? End.DONE : End.CUT_OFF, put.end, "it is written again, or else the peer is lost");
    }

    @Test
    void anOriginThatWasGivenUpCanWriteNoMore() {
        FakeCluster cluster = new FakeCluster(3, 0, true);
        Part part = new Part(cluster, 0);
        RemoteMemory.Link lost = part.linkFrom(1);
        cluster.runUntil(whole(cluster, lost, true, part)::isOver);
        cluster.runUntil(whole(cluster, part.linkFrom(2), false, part)::isOver);

        cluster.rank(0).transport.revokePulls(1);
        cluster.runFor(1);
        MemorySegment before = cluster.allocate(BYTES).copyFrom(part.memory);
        Access inVain = whole(cluster, lost, true, part);
        cluster.runUntil(inVain::isOver);
        assertEquals(End.CUT_OFF, inVain.end);
        assertEquals(-1, before.mismatch(part.memory));

        AtomicBoolean recalled = new AtomicBoolean();
        part.share.recall(() -> recalled.set(true));
        cluster.runUntil(recalled::get);
        assertEquals(Map.of(), cluster.rank(2).losses);
    }

    @Test
    void silentTargetsCostNoOtherConnectionAndLaterTouchNoBuffer() {
        FakeCluster cluster = new FakeCluster(5, 0, true);
        for (int silent = 1; silent <= 3; silent++) {
            Part part = new Part(cluster, silent);
            MemorySegment buffer = cluster.allocate(BYTES);
            long got = cluster.rank(0).counter("bytes.got");
            Access get = new Access(part.linkFrom(0), false, buffer, false, part, 0);
            cluster.runUntil(() -> cluster.rank(0).counter("bytes.got") > got);
            cluster.device(silent).frozen = true;
            cluster.rank(0).transport.revokePulls(silent);
            cluster.runUntil(get::isOver);
            assertEquals(End.CUT_OFF, get.end);

            buffer.fill((byte) 0);
            cluster.device(silent).frozen = silent > 1;
            cluster.runFor(1);
            assertEquals(-1, buffer.mismatch(cluster.allocate(BYTES)));
        }
        Part living = new Part(cluster, 4);
        Access get = whole(cluster, living.linkFrom(0), false, living);
        cluster.runUntil(get::isOver);
        assertEquals(End.DONE, get.end);
    }

    @ParameterizedTest
    @CsvSource({"false,false", "false,true", "true,false", "true,true"})
    void silentTargetsThatAreNotGivenUpHoldUpNoOther(boolean put, boolean leased) {
        FakeCluster cluster = new FakeCluster(6, 0, false, device -> device.largestBytes = 64 << 10);
        MemorySegment arena = cluster.allocateRandom(BYTES);
        cluster.rank(0).remote.adopt(arena.address(), BYTES);
        for (int target = 1; target <= 5; target++) {
            Part part = new Part(cluster, target);
            RemoteMemory.Link link = part.linkFrom(0);
            cluster.runUntil(new Access(link, put, arena.asSlice(0, 8), leased, part, 0)::isOver);
            cluster.device(target).frozen = target < 5;
            Access access = new Access(link, put, arena, leased, part, 0);
            cluster.runFor(100);
            assertEquals(target < 5 ? End.NONE : End.DONE, access.end);
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aClosedLinkFreesACopiedBufferAtOnceButAnswersARecallOnlyWhenIdle(boolean put) {
        FakeCluster cluster = new FakeCluster(2, 0, false);
        Part part = new Part(cluster, 1);
        RemoteMemory.Link link = part.linkFrom(0);
        cluster.runUntil(whole(cluster, link, put, part)::isOver);
        cluster.device(1).frozen = true;
        MemorySegment buffer = cluster.allocate(BYTES);
        Access access = new Access(link, put, buffer, false, part, 0);
        link.close();
        cluster.runFor(1);
        assertEquals(End.CUT_OFF, access.end);

        AtomicBoolean recalled = new AtomicBoolean();
        part.share.recall(() -> recalled.set(true));
        cluster.device(1).frozen = false;
        cluster.runUntil(recalled::get);
        assertEquals(0, cluster.device(1).refusedAccesses);
        assertEquals(-1, buffer.mismatch(cluster.allocate(BYTES)));
    }

    @Test
    void aRankThatFailsStopsItsWireUnderAGet() {
        FakeCluster cluster = new FakeCluster(2, 0, false);
        Part part = new Part(cluster, 1);
        whole(cluster, part.linkFrom(0), false, part);
        cluster.runUntil(() -> cluster.rank(0).counter("bytes.got") > 0);
        cluster.rank(0).transport.revokePulls(Transport.ALL_PEERS);
        assertTrue(cluster.device(0).stopped);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void neitherEndLeavesUnderAnAccess(int leaver) {
        FakeCluster cluster = new FakeCluster(2, 1, false);
        Part part = new Part(cluster, 1);
        Access put = whole(cluster, part.linkFrom(0), true, part);
        cluster.runUntil(() -> cluster.rank(0).counter("bytes.put") > 0);
        cluster.runUntil(cluster.rank(leaver).transport::leave);
        assertEquals(leaver == 0 ? End.DONE : End.CUT_OFF, put.end);
        assertEquals(0, cluster.device(1).refusedAccesses);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aFreedBufferFailsOnlyItsOwnAccess(boolean put) {
        FakeCluster cluster = new FakeCluster(2, 1, false);
        Part part = new Part(cluster, 1);
        RemoteMemory.Link link = part.linkFrom(0);
        Access bad;
        try (Arena arena = Arena.ofShared()) {
            bad = new Access(link, put, arena.allocate(BYTES), false, part, 0);
            cluster.runUntil(() -> cluster.rank(0).counter(put ? "bytes.put" : "bytes.got") > 0);
        }
        cluster.runUntil(bad::isOver);
        Access good = whole(cluster, link, put, part);
        cluster.runUntil(good::isOver);
        assertEquals(List.of(End.BAD_BUFFER, End.DONE), List.of(bad.end, good.end));
    }

    @Test
    void whatCannotBeRegisteredOrTakenBackIsLeftToMessages() {
        FakeCluster cluster = new FakeCluster(2, 0, true, device -> device.spareLockedBytes = BYTES + 100);
        Part part = new Part(cluster, 1);
        cluster.device(0).refusesRegistrations = true;
        assertFalse(whole(cluster, part.linkFrom(0), true, part).started);

        long address = cluster.allocate(200).address();
        assertNull(cluster.rank(0).remote.share(address, 200));
        assertNull(cluster.rank(1).remote.share(address, 200));
        cluster.device(1).deregistersAtOnce = false;
        assertNull(cluster.rank(1).remote.share(address, 100));
    }
}
