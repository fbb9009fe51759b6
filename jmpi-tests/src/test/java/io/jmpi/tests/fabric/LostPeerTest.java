package io.jmpi.tests.fabric;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.core.transport.BulkMover;
import io.jmpi.tests.support.Job;
import io.jmpi.tests.support.Transport;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Rank 0 reads from ranks 1 and 2, and gives up rank 1 halfway. */
@Tag("process")
class LostPeerTest {
    @ParameterizedTest
    @EnumSource(names = {"TCP", "TCP_LIBFABRIC2"})
    void otherTransfersOutliveADeadPeer(Transport transport) {
        Job.of(Reader.class, 1).transport(transport).args("dead").run().assertSuccess();
    }

    @Test
    void aReadThatNeverEndsFailsTheOthersWithItsCause() {
        Job.of(Reader.class, 1).transport(Transport.TCP).args("silent").run().assertSuccess();
    }

    static final class Reader {
        private static final int BYTES = 32 << 20;

        private Reader() {}

        static void main(String[] args) {
            try (Arena arena = Arena.ofConfined();
                    Endpoints job = new Endpoints(3)) {
                job.connect();
                Endpoints.Rank reader = job.rank(0);
                MemorySegment source = arena.allocate(BYTES).fill((byte) 7);
                Pull lost = new Pull(job, 1, source, arena.allocate(BYTES));
                Pull other = new Pull(job, 2, source, arena.allocate(BYTES));
                job.runUntil("start the reads", () -> lost.hasBegun() && other.hasBegun());
                assertFalse(lost.ended || other.ended, "a read is over already");

                boolean dead = args[0].equals("dead");
                if (dead) {
                    job.rank(1).close();
                }
                reader.transport.revokePulls(1);
                lost.target.fill((byte) 0);
                job.runUntil("end the other read", () -> other.ended);
                if (dead) {
                    assertNull(other.failure);
                    assertEquals(-1, other.target.mismatch(source), "the first byte that is missing");
                    assertTrue(reader.trySend(2, 42, 0));
                    job.runUntil("go on", () -> job.rank(2).received.equals(List.of(42L)));
                    assertNull(reader.loss);
                } else {
                    job.runUntil("report the other peer", () -> reader.loss != null);
                    assertTrue(other.failure.contains("to stop a read from rank 1"), other.failure);
                    assertEquals(other.failure, reader.loss);
                }
                job.runFor(Duration.ofMillis(50));
                assertEquals(-1, lost.target.mismatch(source.fill((byte) 0)), "the first byte that was written");
            }
        }
    }

    private static final class Pull {
        final MemorySegment target;
        boolean ended;
        String failure;

        Pull(Endpoints job, int peer, MemorySegment source, MemorySegment target) {
            this.target = target;
            long bytes = source.byteSize();
            BulkMover.Exposure exposure = job.rank(peer).transport.bulk(0).expose(0, source.address(), bytes, _ -> {});
            BulkMover mover = job.rank(0).transport.bulk(peer);
            assertTrue(mover.pull(peer, exposure.remoteAddress(), exposure.key(), target.address(), bytes, why -> {
                ended = true;
                failure = why;
            }));
        }

        boolean hasBegun() {
            return target.get(JAVA_BYTE, 1 << 20) != 0;
        }
    }
}
