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
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/**
 * A connection is reset just before each kind of packet is sent, so that the provider takes the packet and loses it.
 * The deadline of {@link Endpoints} is far below the time-outs, which keep their defaults.
 */
@Tag("process")
class ResetTest {
    @ParameterizedTest
    @EnumSource(names = {"TCP", "TCP_LIBFABRIC2"})
    void whatAResetLosesIsMadeUpForOrReported(Transport transport) {
        OwnNetwork.around(Job.of(Cases.class, 1).transport(transport).command())
                .run()
                .assertSuccess();
    }

    static final class Cases {
        private static final int CREDITS = 32;

        private final Endpoints job;
        private final Endpoints.Rank sender;
        private final Endpoints.Rank receiver;

        private Cases(Endpoints job) {
            this.job = job;
            sender = job.rank(0);
            receiver = job.rank(1);
        }

        static void main() {
            for (Consumer<Cases> each : List.<Consumer<Cases>>of(
                    Cases::nothing,
                    Cases::lastMessage,
                    Cases::messageBeforeOthers,
                    Cases::credit,
                    Cases::goodbye,
                    Cases::answerToGoodbye,
                    Cases::read)) {
                try (Endpoints job = new Endpoints(2)) {
                    job.connect();
                    each.accept(new Cases(job));
                }
            }
        }

        private void nothing() {
            OwnNetwork.resetAll();
            job.runFor(Duration.ofMillis(100));
            send(0, 1);
            assertArrival(1);
        }

        private void lastMessage() {
            OwnNetwork.resetAll();
            send(0, 1);
            assertArrivalOrLoss(1);
        }

        private void messageBeforeOthers() {
            OwnNetwork.resetAll();
            send(0, 1);
            job.runFor(Duration.ofMillis(50));
            send(1, 100);
            assertArrivalOrLoss(100);
        }

        /** Too little is owed for a packet of its own, so the credit goes with a sign of life. */
        private void credit() {
            int owed = CREDITS / 2 - 1;
            send(0, owed);
            assertArrival(owed);
            OwnNetwork.resetAll();
            long before = receiver.packetsSent();
            while (receiver.packetsSent() == before) {
                LockSupport.parkNanos(10_000_000);
                receiver.transport.checkPeers(receiver.awaited);
            }
            job.runUntil("send another sign", () -> receiver.packetsSent() > before + 1);
            job.runFor(Duration.ofMillis(100));

            long sent = sender.packetsSent();
            send(owed, owed + CREDITS);
            assertEquals(CREDITS, sender.packetsSent() - sent, "the packets that had credit");
            assertArrival(owed + CREDITS);
        }

        private void goodbye() {
            OwnNetwork.resetAll();
            assertFalse(sender.transport.leave());
            assertSenderLeaves();
        }

        private void answerToGoodbye() {
            send(0, 1);
            assertFalse(sender.transport.leave());
            receiver.beforeNextFrame = OwnNetwork::resetAll;
            assertSenderLeaves();
        }

        private void read() {
            int bytes = 64 << 20;
            try (Arena arena = Arena.ofConfined()) {
                MemorySegment source = arena.allocate(bytes).fill((byte) 7);
                MemorySegment target = arena.allocate(bytes);
                BulkMover.Exposure exposure = sender.transport.bulk(1).expose(1, source.address(), bytes, _ -> {});
                CompletableFuture<String> failure = new CompletableFuture<>();
                assertTrue(receiver.transport
                        .bulk(0)
                        .pull(0, exposure.remoteAddress(), exposure.key(), target.address(), bytes, failure::complete));
                job.runUntil("start the read", () -> target.get(JAVA_BYTE, 1 << 20) != 0);
                OwnNetwork.resetAll();
                job.runUntil("end the read", failure::isDone);
                if (failure.join() == null) {
                    assertEquals(-1, source.mismatch(target));
                } else {
                    assertNamesTheConnection(failure.join());
                }
                job.close();
            }
        }

        private void send(int from, int to) {
            for (int word = from; word < to; word++) {
                assertTrue(sender.trySend(1, word, 0) || job.loss() != null);
            }
        }

        private void assertArrival(int count) {
            assertArrivalOrLoss(count);
            assertNull(job.loss());
        }

        private void assertArrivalOrLoss(int count) {
            job.runUntil("deliver or report", () -> receiver.received.size() == count || job.loss() != null);
            assertEquals(LongStream.range(0, receiver.received.size()).boxed().toList(), receiver.received);
            if (job.loss() != null) {
                assertNamesTheConnection(job.loss());
            }
        }

        private void assertSenderLeaves() {
            job.runUntil("part", sender.transport::leave);
            assertNull(job.loss());
            assertTrue(receiver.transport.hasLeft(0));
        }

        private static void assertNamesTheConnection(String cause) {
            assertTrue(cause.matches("from .*127.0.0.1.* to .*127.0.0.1.*: the connection broke.*"), cause);
        }
    }
}
