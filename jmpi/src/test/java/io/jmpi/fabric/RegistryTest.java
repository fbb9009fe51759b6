package io.jmpi.fabric;

import static java.util.Objects.requireNonNull;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.core.transport.BulkMover;
import io.jmpi.core.transport.BulkMover.Exposure;
import io.jmpi.core.transport.Transport;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Messages out of and into memory that stays registered. */
@Timeout(60)
class RegistryTest {
    private static final int BYTES = 1 << 16;

    private static BulkMover mover(FakeCluster cluster, int rank) {
        return requireNonNull(cluster.rank(rank).transport.bulk(0));
    }

    private static MemorySegment block(FakeCluster cluster, int rank) {
        MemorySegment block = cluster.allocateRandom(BYTES);
        cluster.rank(rank).remote.adopt(block.address(), BYTES);
        return block;
    }

    private static Exposure expose(FakeCluster cluster, int rank, int reader, MemorySegment data) {
        return requireNonNull(mover(cluster, rank).expose(reader, data.address(), data.byteSize(), _ -> {}));
    }

    /** Returns the failure. */
    private static @Nullable String pull(FakeCluster cluster, int reader, int from, Exposure data, MemorySegment into) {
        List<@Nullable String> ends = new ArrayList<>();
        assertTrue(mover(cluster, reader)
                .pull(from, data.remoteAddress(), data.key(), into.address(), into.byteSize(), ends::add));
        cluster.runUntil(() -> !ends.isEmpty());
        return ends.getFirst();
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void allSlicesOfABlockShareOneRegistration(int sender) {
        FakeCluster cluster = new FakeCluster(2, 1, false);
        int reader = 1 - sender;
        MemorySegment source = block(cluster, sender);
        MemorySegment target = block(cluster, reader);
        for (int at = 0; at < BYTES; at += BYTES / 8) {
            Exposure exposure = expose(cluster, sender, reader, source.asSlice(at, BYTES / 8));
            assertEquals(null, pull(cluster, reader, sender, exposure, target.asSlice(at, BYTES / 8)));
            exposure.close();
        }
        assertEquals(-1, source.mismatch(target));
        assertEquals(1, cluster.device(0).registrations);
        assertEquals(1, cluster.device(1).registrations);
    }

    @Test
    void newMemoryAtAnOldAddressGetsANewRegistration() {
        FakeCluster cluster = new FakeCluster(2, 0, false);
        MemorySegment block = block(cluster, 0);
        Exposure old = expose(cluster, 0, 1, block);
        cluster.rank(0).remote.forget(block.address());
        Exposure between = expose(cluster, 0, 1, block);
        assertNotEquals(old.key(), between.key());
        between.close();
        assertEquals(BYTES, cluster.device(0).bytesRegistered(), "the open message keeps its own");

        cluster.rank(0).remote.adopt(block.address(), BYTES);
        Exposure fresh = expose(cluster, 0, 1, block);
        assertNotEquals(old.key(), fresh.key());
        old.close();
        fresh.close();
        assertEquals(BYTES, cluster.device(0).bytesRegistered());
        cluster.rank(0).remote.forget(block.address());
        assertEquals(0, cluster.device(0).bytesRegistered());
    }

    @Test
    void pastTheSpareLockedMemoryEachMessageIsRegistered() {
        FakeCluster cluster = new FakeCluster(2, 0, false, device -> device.spareLockedBytes = BYTES + 100);
        MemorySegment first = block(cluster, 0);
        MemorySegment second = block(cluster, 0);
        expose(cluster, 0, 1, first).close();
        Exposure part = expose(cluster, 0, 1, second.asSlice(8, 1000));
        assertEquals(BYTES + 1000, cluster.device(0).bytesRegistered());
        part.close();
        assertEquals(BYTES, cluster.device(0).bytesRegistered());

        cluster.rank(0).remote.forget(first.address());
        expose(cluster, 0, 1, second.asSlice(8, 1000)).close();
        assertEquals(BYTES, cluster.device(0).bytesRegistered(), "the second block has taken the room");
    }

    @Test
    void aPeerThatIsGivenUpLosesItsKeyAndNoOtherDoes() {
        FakeCluster cluster = new FakeCluster(3, 0, true);
        MemorySegment source = block(cluster, 0);
        Exposure forLost = expose(cluster, 0, 1, source);
        Exposure forLiving = expose(cluster, 0, 2, source);
        forLost.revoke();

        MemorySegment target = cluster.allocate(BYTES);
        assertNotNull(pull(cluster, 1, 0, forLost, target));
        assertEquals(-1, target.mismatch(cluster.allocate(BYTES)));
        assertEquals(null, pull(cluster, 2, 0, forLiving, target));
        assertEquals(-1, target.mismatch(source));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void repeatedExchangesWithNeighboursRegisterNothingNew(boolean survives) {
        FakeCluster cluster = new FakeCluster(4, 0, survives);
        MemorySegment source = block(cluster, 0);
        for (int step = 0; step < 10; step++) {
            List.of(expose(cluster, 0, 1, source), expose(cluster, 0, 2, source), expose(cluster, 0, 3, source))
                    .forEach(Exposure::close);
        }
        assertEquals(survives ? 3 : 1, cluster.device(0).registrations);
    }

    @Test
    void aRankThatFailsKeepsNoKeyOpen() {
        FakeCluster cluster = new FakeCluster(2, 0, false);
        expose(cluster, 0, 1, block(cluster, 0)).close();
        assertNotNull(cluster.rank(0).remote.share(cluster.allocate(100).address(), 100));
        cluster.rank(0).transport.revokePulls(Transport.ALL_PEERS);
        assertEquals(0, cluster.device(0).bytesRegistered());
        assertFalse(cluster.device(0).stopped, "nothing was in flight");
    }
}
