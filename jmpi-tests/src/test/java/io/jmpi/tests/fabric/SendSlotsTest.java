package io.jmpi.tests.fabric;

import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.tests.support.Job;
import io.jmpi.tests.support.Transport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Tag("process")
class SendSlotsTest {
    @ParameterizedTest
    @EnumSource(names = {"TCP", "TCP_LIBFABRIC2"})
    void creditReturnsThoughDataHoldsEverySlot(Transport transport) {
        Job.of(Flood.class, 1).transport(transport).run().assertSuccess();
    }

    /** Before anyone polls, each rank spends its credit with each peer, and queues data for them in all its slots. */
    static final class Flood {
        private static final int RANKS = 5;
        private static final int CREDITS = 32;

        private Flood() {}

        static void main() {
            try (Endpoints job = new Endpoints(RANKS)) {
                job.connect();
                int[] expected = new int[RANKS];
                for (int rank = 0; rank < RANKS; rank++) {
                    for (int step = 1; step < RANKS; step++) {
                        int peer = (rank + step) % RANKS;
                        expected[peer] += flood(job.rank(rank), peer);
                    }
                }
                job.runUntil(
                        "receive everything",
                        () -> IntStream.range(0, RANKS)
                                .allMatch(rank -> job.rank(rank).received.size() == expected[rank]));
                assertNull(job.loss());
            }
        }

        private static int flood(Endpoints.Rank rank, int peer) {
            int sent = 0;
            while (rank.trySend(peer, sent, sent < CREDITS ? 0 : rank.transport.pieceBytes(Long.MAX_VALUE))) {
                sent++;
            }
            assertTrue(sent > CREDITS, "nothing was queued");
            return sent;
        }
    }
}
