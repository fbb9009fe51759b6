package io.jmpi.fabric;

import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.core.bootstrap.Bootstrap;
import io.jmpi.core.bootstrap.Bootstraps;
import io.jmpi.core.memory.Payload;
import io.jmpi.core.settings.Settings;
import io.jmpi.core.transport.Effort;
import io.jmpi.core.transport.FrameSink;
import io.jmpi.core.transport.RemoteMemory;
import java.io.ByteArrayOutputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/** Real transports on {@link FakeDevice}s, polled in turn by one thread under a simulated clock. The seed decides what is late or refused. */
final class FakeCluster {
    private static final long ROUND_NANOS = 100_000;

    final SplittableRandom random;

    private final int hindrancePercent;
    private final List<FakeDevice> devices = new ArrayList<>();
    private final List<Rank> ranks = new ArrayList<>();
    private final TreeMap<Long, MemorySegment> memory = new TreeMap<>();
    private long now;

    FakeCluster(int size, long seed, boolean survives) {
        this(size, seed, survives, _ -> {});
    }

    FakeCluster(int size, long seed, boolean survives, Consumer<FakeDevice> setUp) {
        random = new SplittableRandom(seed);
        hindrancePercent = (int) (seed % 3) * 35;
        Settings settings = Settings.ofProcess(Map.of("jmpi.survive", survives ? "on" : "off"));
        for (Bootstrap bootstrap : Bootstraps.forThreads(size)) {
            FakeDevice device = new FakeDevice(this, bootstrap.rank());
            setUp.accept(device);
            devices.add(device);
            ranks.add(new Rank(new FabricTransport(device, device, () -> now, Runnable::run, settings, bootstrap, 7)));
        }
    }

    int size() {
        return devices.size();
    }

    FakeDevice device(int rank) {
        return devices.get(rank);
    }

    Rank rank(int rank) {
        return ranks.get(rank);
    }

    boolean hinders() {
        return random.nextInt(100) < hindrancePercent;
    }

    MemorySegment allocate(long bytes) {
        MemorySegment segment = Arena.ofAuto().allocate(bytes, Long.BYTES);
        memory.put(segment.address(), segment);
        return segment;
    }

    MemorySegment allocateRandom(int bytes) {
        return allocate(bytes).copyFrom(MemorySegment.ofArray(randomBytes(bytes)));
    }

    byte[] randomBytes(int count) {
        byte[] bytes = new byte[count];
        random.nextBytes(bytes);
        return bytes;
    }

    MemorySegment memory(long address, long bytes) {
        MemorySegment segment = memory.floorEntry(address).getValue();
        return segment.asSlice(address - segment.address(), bytes);
    }

    void runUntil(BooleanSupplier done) {
        for (int rounds = 0; !done.getAsBoolean(); rounds++) {
            assertTrue(rounds < 50_000, "no end in five simulated seconds");
            now += ROUND_NANOS;
            for (int rank = 0; rank < size(); rank++) {
                if (!device(rank).frozen) {
                    rank(rank).transport.poll(Effort.WAITING);
                    if (now % (500 * ROUND_NANOS) == 0) {
                        rank(rank).transport.checkPeers(new BitSet());
                    }
                }
            }
        }
    }

    void runFor(int millis) {
        long end = now + millis * 1_000_000L;
        runUntil(() -> now >= end);
    }

    /** It keeps each peer's payloads as one stream, and treats a loss as the engine does. */
    static final class Rank implements FrameSink {
        final FabricTransport transport;
        final RemoteMemory remote;
        final Map<Integer, String> losses = new HashMap<>();

        private final Map<Integer, ByteArrayOutputStream> streams = new HashMap<>();
        private long framesReceived;

        Rank(FabricTransport transport) {
            this.transport = transport;
            remote = Objects.requireNonNull(transport.remoteMemory());
            transport.attach(this);
        }

        ByteArrayOutputStream from(int peer) {
            return streams.computeIfAbsent(peer, _ -> new ByteArrayOutputStream());
        }

        long framesReceived() {
            return framesReceived;
        }

        long counter(String name) {
            Map<String, Long> counters = new HashMap<>();
            transport.addCounters(counters);
            return Objects.requireNonNull(counters.get("fabric." + name));
        }

        @Override
        public boolean onFrame(int peer, int kind, long first, long second, Payload payload, long offset, int bytes) {
            byte[] copy = new byte[bytes];
            payload.copyTo(offset, copy, 0, bytes);
            from(peer).writeBytes(copy);
            framesReceived++;
            return true;
        }

        @Override
        public void onPeerLost(int peer, String cause) {
            losses.put(peer, cause);
            transport.revokePulls(peer);
        }
    }
}
