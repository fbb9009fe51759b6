package io.jmpi.tests.fabric;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.core.transport.BulkMover;
import io.jmpi.tests.support.Job;
import io.jmpi.tests.support.Transport;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Tag("process")
class RevokedPullTest {
    /** The provider {@code sockets} reads on a thread of its own, as a device would. */
    @ParameterizedTest
    @EnumSource(names = {"TCP", "SOCKETS", "TCP_LIBFABRIC2"})
    void nothingWritesToTheBufferAfterwards(Transport transport) {
        Job.of(Revoker.class, 1).transport(transport).run().assertSuccess();
    }

    static final class Revoker {
        private static final int BYTES = 64 << 20;

        private Revoker() {}

        static void main() {
            try (Arena arena = Arena.ofConfined();
                    Endpoints job = new Endpoints(2)) {
                job.connect();
                MemorySegment source = arena.allocate(BYTES).fill((byte) 7);
                MemorySegment target = arena.allocate(BYTES);
                BulkMover.Exposure exposure = job.rank(0).transport.bulk(1).expose(1, source.address(), BYTES, _ -> {});
                BulkMover mover = job.rank(1).transport.bulk(0);
                assertTrue(mover.pull(0, exposure.remoteAddress(), exposure.key(), target.address(), BYTES, _ -> {}));
                job.runUntil("start the read", () -> target.get(JAVA_BYTE, 1 << 20) != 0);

                job.rank(1).transport.revokePulls(io.jmpi.core.transport.Transport.ALL_PEERS);
                target.fill((byte) 0);
                assertFalse(mover.pull(0, exposure.remoteAddress(), exposure.key(), target.address(), BYTES, _ -> {}));
                job.runFor(Duration.ofMillis(200));
                assertEquals(-1, target.mismatch(source.fill((byte) 0)), "the first byte that was written");
            }
        }
    }
}
