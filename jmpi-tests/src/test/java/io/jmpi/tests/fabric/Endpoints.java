package io.jmpi.tests.fabric;

import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.core.bootstrap.Bootstrap;
import io.jmpi.core.bootstrap.Bootstraps;
import io.jmpi.core.memory.Payload;
import io.jmpi.core.settings.Settings;
import io.jmpi.core.transport.Effort;
import io.jmpi.core.transport.FabricProvider;
import io.jmpi.core.transport.FrameSink;
import io.jmpi.core.transport.Transport;
import java.time.Duration;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/**
 * The transports of a whole job, with no engine. One thread drives them all, so a test decides who polls when. Their
 * launcher is not jmpiexec.
 */
final class Endpoints implements AutoCloseable {
    private static final long JOB_KEY = 0x0FED_CBA9_8765_4321L;
    private static final Duration DEADLINE = Duration.ofSeconds(20);
    private static final Duration CHECK_INTERVAL = Duration.ofMillis(50);

    private final List<Rank> ranks = new ArrayList<>();
    private long lastCheck = System.nanoTime();

    /** One transport, and what it has delivered. */
    static final class Rank implements FrameSink {
        final Transport transport;
        final BitSet awaited = new BitSet();

        /** The first word of each frame. */
        final List<Long> received = new ArrayList<>();

        /** Runs once, from within the sink. */
        Runnable beforeNextFrame = () -> {};

        String loss;
        private boolean closed;

        private Rank(Bootstrap bootstrap) {
            Settings settings = Settings.ofProcess(Map.of("jmpi.fabric.coalesce", "off"));
            transport = onOneHost(settings, bootstrap, JOB_KEY);
            transport.attach(this);
        }

        boolean trySend(int peer, long word, int bytes) {
            return transport.trySend(peer, 1, word, 0, new byte[bytes], 0, bytes);
        }

        long packetsSent() {
            Map<String, Long> counters = new HashMap<>();
            transport.addCounters(counters);
            return counters.get("fabric.packets.sent");
        }

        void close() {
            if (!closed) {
                closed = true;
                transport.close();
            }
        }

        @Override
        public boolean onFrame(int peer, int kind, long first, long second, Payload payload, long offset, int bytes) {
            beforeNextFrame.run();
            beforeNextFrame = () -> {};
            received.add(first);
            return true;
        }

        @Override
        public void onPeerLost(int peer, String cause) {
            loss = cause;
        }
    }

    Endpoints(int size) {
        this(Bootstraps.forThreads(size));
    }

    Endpoints(List<Bootstrap> bootstraps) {
        bootstraps.forEach(bootstrap -> ranks.add(new Rank(bootstrap)));
    }

    Rank rank(int rank) {
        return ranks.get(rank);
    }

    /** Sends a frame each way between all ranks, and forgets them once all credit is back. */
    void connect() {
        for (Rank rank : ranks) {
            for (int peer = 0; peer < ranks.size(); peer++) {
                assertTrue(ranks.get(peer).equals(rank) || rank.trySend(peer, 0, 0));
            }
        }
        runUntil("connect", () -> ranks.stream().allMatch(rank -> rank.received.size() == ranks.size() - 1));
        runFor(Duration.ofMillis(400));
        ranks.forEach(rank -> rank.received.clear());
    }

    /** The first loss that any rank was told of, or null. */
    String loss() {
        return ranks.stream()
                .map(rank -> rank.loss)
                .filter(loss -> loss != null)
                .findFirst()
                .orElse(null);
    }

    void runFor(Duration time) {
        long start = System.nanoTime();
        runUntil("pass the time", () -> System.nanoTime() - start > time.toNanos());
    }

    /** Polls and checks every open rank, as its engine would. */
    void runUntil(String goal, BooleanSupplier reached) {
        long start = System.nanoTime();
        while (!reached.getAsBoolean()) {
            long now = System.nanoTime();
            assertTrue(now - start < DEADLINE.toNanos(), () -> "the ranks did not " + goal + "; loss: " + loss());
            boolean check = now - lastCheck > CHECK_INTERVAL.toNanos();
            lastCheck = check ? now : lastCheck;
            int work = 0;
            for (Rank rank : ranks) {
                if (!rank.closed) {
                    work += rank.transport.poll(Effort.WAITING);
                    if (check) {
                        rank.transport.checkPeers(rank.awaited);
                    }
                }
            }
            if (work == 0) {
                LockSupport.parkNanos(200_000);
            }
        }
    }

    @Override
    public void close() {
        ranks.forEach(Rank::close);
    }

    static Transport onOneHost(Settings settings, Bootstrap bootstrap, long jobKey) {
        BitSet all = new BitSet();
        all.set(0, bootstrap.size());
        return FabricProvider.required().open(settings, bootstrap, jobKey, all);
    }
}
