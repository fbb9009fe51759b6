package io.jmpi.fabric;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.core.transport.Transport;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Long data through staging buffers, on wires that delay, refuse, reorder and fall silent. */
@Timeout(60)
class PipelineTest {
    private static final int KIND = 5 | Transport.URGENT;
    private static final int LONG = 3_000_001;

    /** Sends data as the protocol does: in runs of pieces if it can, and else frame by frame. */
    private static final class Stream {
        final byte[] data;
        int sent;

        private final FakeCluster cluster;
        private final int from;
        private final int to;

        /** Of the short frames that it puts between runs. */
        private int shortPercent;

        Stream(FakeCluster cluster, int from, int to, int bytes) {
            this.cluster = cluster;
            this.from = from;
            this.to = to;
            data = cluster.randomBytes(bytes);
        }

        /** Returns whether all is out. */
        boolean push() {
            Transport transport = cluster.rank(from).transport;
            for (int piece = transport.pieceBytes(data.length); sent < data.length; ) {
                int rest = data.length - sent;
                boolean brief = cluster.random.nextInt(100) < shortPercent;
                int frames = brief ? 0 : transport.trySendPieces(to, KIND, data, sent, rest, piece);
                int bytes = Math.min(rest, brief ? 9 : Math.max(frames, 1) * piece);
                if (frames < 0 || (frames == 0 && !transport.trySend(to, KIND, 0, 0, data, sent, bytes))) {
                    return false;
                }
                sent += bytes;
            }
            return true;
        }

        boolean pushAndCheck() {
            if (!push() || cluster.rank(to).from(from).size() < data.length) {
                return false;
            }
            assertArrayEquals(data, cluster.rank(to).from(from).toByteArray());
            return true;
        }
    }

    @ParameterizedTest
    @ValueSource(longs = {0, 1, 2, 3, 4, 5})
    void allToAllKeepsItsOrderWithinTheBoundOfMemory(long seed) {
        FakeCluster cluster = new FakeCluster(5, seed, false, device -> device.largestBytes = seed < 3 ? LONG : 50_000);
        List<Stream> streams = new ArrayList<>();
        for (int pair = 0; pair < 25; pair++) {
            if (pair / 5 != pair % 5) {
                streams.add(new Stream(cluster, pair / 5, pair % 5, LONG / 2));
                streams.getLast().shortPercent = 30;
            }
        }
        cluster.runUntil(() -> {
            streams.removeIf(Stream::pushAndCheck);
            return streams.isEmpty();
        });
        long framesInFlight = 0;
        for (int rank = 0; rank < 5; rank++) {
            assertTrue(cluster.device(rank).bytesRegistered() <= Staging.MOST_BYTES * (seed % 3 == 2 ? 2 : 1));
            // On the slowest wires a peer that gets no buffer loses patience, and turns to packets.
            assertTrue(cluster.rank(rank).counter("bytes.staged") > (seed % 3 == 2 ? 0 : LONG), "of " + 2 * LONG);
            assertEquals(Map.of(), cluster.rank(rank).losses);
            framesInFlight += cluster.rank(rank).counter("frames.sent")
                    - cluster.rank(rank).framesReceived();
        }
        assertEquals(0, framesInFlight);
    }

    @Test
    void nothingIsTakenBeforeALongMessage() {
        FakeCluster cluster = new FakeCluster(2, 0, false);
        cluster.runUntil(new Stream(cluster, 0, 1, PieceSender.LEAST_BYTES - 1)::pushAndCheck);
        assertEquals(0, cluster.device(0).registrations + cluster.device(1).registrations);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void anEndThatCannotRegisterMeansPacketsUntilItCan(int refuser) {
        FakeCluster cluster = new FakeCluster(2, 1, false);
        cluster.device(refuser).refusesRegistrations = true;
        cluster.runUntil(new Stream(cluster, 0, 1, LONG)::pushAndCheck);
        assertEquals(0, cluster.rank(0).counter("bytes.staged"));

        cluster.device(refuser).refusesRegistrations = false;
        cluster.runFor(1100);
        cluster.rank(1).from(0).reset();
        cluster.runUntil(new Stream(cluster, 0, 1, LONG)::pushAndCheck);
        assertTrue(cluster.rank(0).counter("bytes.staged") > LONG - PieceSender.LEAST_BYTES);
    }

    /** Returns once the pipeline is full, and before the receiver has heard of the last pieces. */
    private static Stream fill(FakeCluster cluster, int from, int to) {
        Stream stream = new Stream(cluster, from, to, LONG);
        cluster.runUntil(() -> stream.push() || stream.sent > 0);
        return stream;
    }

    @Test
    void silentReceiversHoldUpNoOtherAndLaterReadNothingOfAnothers() {
        FakeCluster cluster = new FakeCluster(4, 0, true);
        for (int silent = 1; silent <= 2; silent++) {
            fill(cluster, 0, silent);
            cluster.device(silent).frozen = true;
        }
        long staged = cluster.rank(0).counter("bytes.staged");
        cluster.runUntil(new Stream(cluster, 0, 3, LONG)::pushAndCheck);
        assertEquals(staged, cluster.rank(0).counter("bytes.staged"), "they hold all buffers");

        cluster.rank(0).transport.revokePulls(1);
        cluster.rank(0).transport.revokePulls(2);
        cluster.rank(3).from(0).reset();
        cluster.runUntil(new Stream(cluster, 0, 3, LONG)::pushAndCheck);
        assertTrue(cluster.rank(0).counter("bytes.staged") > staged + LONG / 2);

        cluster.device(1).frozen = false;
        cluster.runUntil(() -> !cluster.rank(1).losses.isEmpty());
        assertTrue(String.valueOf(cluster.rank(1).losses.get(0)).contains("fi_read"));
        assertEquals(0, cluster.rank(1).from(0).size());
        assertTrue(cluster.device(0).bytesRegistered() <= Staging.MOST_BYTES);
    }

    @Test
    void readsThatNeverEndCostNoOtherConnection() {
        FakeCluster cluster = new FakeCluster(5, 0, true);
        for (int dead = 1; dead <= 3; dead++) {
            Stream stream = fill(cluster, dead, 0);
            cluster.device(dead).progress(1);
            cluster.device(dead).frozen = true;
            cluster.runFor(1);
            cluster.rank(0).transport.revokePulls(dead);
            byte[] received = cluster.rank(0).from(dead).toByteArray();
            assertArrayEquals(Arrays.copyOf(stream.data, received.length), received);
        }
        cluster.runUntil(new Stream(cluster, 4, 0, LONG)::pushAndCheck);
        assertTrue(cluster.rank(4).counter("bytes.staged") > LONG / 2);
        assertTrue(cluster.device(0).registrations > 12, "the dead have kept their buffers");
        assertFalse(cluster.device(0).stopped);
    }

    @Test
    void silentSendersThatAreNotGivenUpHoldUpNoOther() {
        FakeCluster cluster = new FakeCluster(5, 0, false);
        for (int silent = 1; silent <= 3; silent++) {
            fill(cluster, silent, 0);
            cluster.device(silent).progress(1);
            cluster.device(silent).frozen = true;
        }
        cluster.runUntil(new Stream(cluster, 4, 0, LONG)::pushAndCheck);
        assertEquals(Map.of(), cluster.rank(0).losses);
        assertEquals(0, cluster.rank(0).from(1).size());
    }

    @Test
    void nothingPassesAPieceThatCouldNotBeRead() {
        FakeCluster cluster = new FakeCluster(2, 0, true);
        fill(cluster, 0, 1);
        assertTrue(cluster.rank(0).transport.trySend(1, KIND, 0, 0, new byte[8], 0, 8));
        cluster.device(0).regions.remove(1L);
        cluster.runFor(1500);
        assertEquals(Set.of(0), cluster.rank(1).losses.keySet());
        assertEquals(0, cluster.rank(1).from(0).size());
    }

    @ParameterizedTest
    @ValueSource(longs = {0, 1, 2})
    void aGoodbyeFollowsTheLastPiece(long seed) {
        FakeCluster cluster = new FakeCluster(2, seed, false);
        Stream stream = new Stream(cluster, 0, 1, LONG);
        cluster.runUntil(stream::push);
        cluster.runUntil(() -> {
            cluster.rank(0).transport.leave();
            return cluster.rank(1).transport.hasLeft(0);
        });
        assertTrue(stream.pushAndCheck());
    }

    @Test
    void freedMemoryIsLeftToASingleFrameAndCostsNoBuffer() {
        FakeCluster cluster = new FakeCluster(2, 0, false);
        cluster.runUntil(new Stream(cluster, 0, 1, LONG)::pushAndCheck);
        cluster.runFor(1);
        MemorySegment freed;
        try (Arena arena = Arena.ofShared()) {
            freed = arena.allocate(LONG);
        }
        int registrations = cluster.device(0).registrations;
        for (int i = 0; i < 20; i++) {
            assertEquals(0, cluster.rank(0).transport.trySendPieces(1, KIND, freed, 0, LONG, 8000));
        }
        assertEquals(registrations, cluster.device(0).registrations);
    }
}
