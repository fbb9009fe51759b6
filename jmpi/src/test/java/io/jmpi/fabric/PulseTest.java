package io.jmpi.fabric;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.core.bootstrap.Bootstrap;
import io.jmpi.core.bootstrap.Bootstraps;
import io.jmpi.core.settings.Settings;
import io.jmpi.core.transport.Effort;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Rank 0 is a hub: each of the others has dealt with it, and with nobody else. The clock is simulated. */
@Timeout(120)
class PulseTest {
    private static final int CHECK_MILLIS = 250;

    private final List<RecordingSink> ranks = new ArrayList<>();
    private MemoryNetwork network;
    private long now;

    private void startHub(int size, int timeoutSeconds) {
        network = new MemoryNetwork(size, () -> now);
        Settings settings = new Settings(Map.of("jmpi.peer-timeout", Integer.toString(timeoutSeconds)), Map.of());
        for (Bootstrap bootstrap : Bootstraps.forThreads(size)) {
            ranks.add(new RecordingSink(network.open(settings, bootstrap, 7)));
        }
        for (RecordingSink worker : ranks.subList(1, size)) {
            assertTrue(worker.send(0, 8));
        }
    }

    private void runFor(int seconds) {
        BitSet awaited = new BitSet();
        for (int checks = seconds * 1000 / CHECK_MILLIS; checks > 0; checks--) {
            now += TimeUnit.MILLISECONDS.toNanos(CHECK_MILLIS);
            for (RecordingSink rank : ranks) {
                while (rank.transport.poll(Effort.WAITING) > 0) {
                    // Until it has read all.
                }
                long before = network.packetsSentBy(0);
                rank.transport.checkPeers(awaited);
                assertTrue(network.packetsSentBy(0) - before <= Pulse.MOST_SIGNS);
            }
        }
    }

    private long losses() {
        return ranks.stream().mapToLong(rank -> rank.losses.size()).sum();
    }

    @ParameterizedTest
    @CsvSource({"60, 300", "1000, 300", "1000, 10"})
    void aRankAtRestSendsAndGetsABoundedNumberOfSigns(int size, int timeoutSeconds) {
        startHub(size, timeoutSeconds);
        runFor(120);
        long sent = network.packetsSentBy(0);
        long taken = network.packetsTakenBy(0);
        runFor(128);
        double sentEachSecond = (network.packetsSentBy(0) - sent) / 128.0;
        double takenEachSecond = (network.packetsTakenBy(0) - taken) / 128.0;
        assertTrue(sentEachSecond > 1 && sentEachSecond <= Pulse.MOST_SIGNS, () -> sentEachSecond + " sent");
        assertTrue(takenEachSecond > 1 && takenEachSecond <= Pulse.MOST_SIGNS, () -> takenEachSecond + " taken");
        assertEquals(0, losses());
    }

    @Test
    void theTimeOutHoldsForBothEndsAtASlowPace() {
        startHub(300, 60);
        runFor(60);
        network.mute(5);
        runFor(50);
        assertEquals(0, losses());
        runFor(12);
        assertEquals(Set.of(5), ranks.getFirst().losses.keySet());
        network.mute(0);
        runFor(62);
        assertTrue(ranks.get(299).losses.get(0).contains("no answer for 60 s"), ranks.get(299).losses::toString);
    }
}
