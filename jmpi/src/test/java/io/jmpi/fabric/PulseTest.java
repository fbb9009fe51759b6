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
                rank.transport.checkPeers(awaited);
            }
        }
    }

    private long losses() {
        return ranks.stream().mapToLong(rank -> rank.losses.size()).sum();
    }

    @ParameterizedTest
    @CsvSource({"60, 300", "500, 300", "500, 10"})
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

    @ParameterizedTest
    @CsvSource({"4096, 10", "1000, 3"})
    void aFirstRoundOfSignsEndsBeforeAShortTimeOut(int size, int timeoutSeconds) {
        startHub(size, timeoutSeconds);
        runFor(2 * timeoutSeconds);
        assertEquals(0, losses());
    }

    @Test
    void theLauncherIsAskedEverMoreRarelyAboutSilentPeers() {
        int size = 200;
        int[] questions = {0};
        network = new MemoryNetwork(size, () -> now);
        Directory launcher = new Directory(0, true) {
            @Override
            int size() {
                return size;
            }

            @Override
            void fetchCard(Peer peer, Listener listener) {
                listener.onCard(peer, network.cardOf(peer.rank));
            }

            @Override
            void askWhetherFinished(Peer peer, Listener listener) {
                questions[0]++;
                listener.onFinishKnown(peer, false);
            }
        };
        ranks.add(new RecordingSink(network.open(new Settings(Map.of(), Map.of()), launcher)));
        for (int peer = 1; peer < size; peer++) {
            assertTrue(ranks.getFirst().send(peer, 8));
        }
        runFor(1);
        assertTrue(questions[0] > 0 && questions[0] <= 64, () -> questions[0] + " in the first second");
        runFor(200);
        assertTrue(questions[0] >= size && questions[0] <= 10 * size, () -> questions[0] + " in all");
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
