package io.jmpi.tests.fabric;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertNull;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.core.bootstrap.Bootstrap;
import io.jmpi.core.bootstrap.Bootstraps;
import io.jmpi.core.memory.Memory;
import io.jmpi.core.memory.Payload;
import io.jmpi.core.settings.Settings;
import io.jmpi.core.transport.BulkMover;
import io.jmpi.core.transport.Effort;
import io.jmpi.core.transport.FrameSink;
import io.jmpi.core.transport.Interest;
import io.jmpi.core.transport.Transport;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.BooleanSupplier;

/** One of two ranks that drive the transport with no engine, to check the promises that an engine would paper over. */
@SuppressWarnings({"ArrayRecordComponent", "ThreadPriorityCheck"
}) // payloads are compared by content; ranks share cores
final class BareRank implements FrameSink {
    private static final long JOB_KEY = 0x1234_5678_9ABC_DEF0L;

    /** More than a sequence number holds. */
    private static final int FRAMES = 70_000;

    private record Frame(int kind, long first, long second, byte[] payload) {}

    private final Bootstrap bootstrap;
    private final Transport transport;
    private final int other;
    private final ArrayDeque<Frame> frames = new ArrayDeque<>();
    private String loss;

    private BareRank(Bootstrap bootstrap, long jobKey) {
        this.bootstrap = bootstrap;
        other = 1 - bootstrap.rank();
        transport = Endpoints.onOneHost(Settings.ofProcess(Map.of()), bootstrap, jobKey);
        transport.attach(this);
        bootstrap.fence();
    }

    static void main(String[] args) throws Exception {
        Bootstrap bootstrap = Bootstraps.connect(System.getenv());
        switch (args[0]) {
            case "contract" -> new BareRank(bootstrap, JOB_KEY).keepsItsContract();
            case "keys" -> new BareRank(bootstrap, JOB_KEY + bootstrap.rank()).dropsOtherKeys();
            case "absent" -> new BareRank(bootstrap, JOB_KEY).losesAnAbsentPeer();
            default -> throw new IllegalArgumentException(args[0]);
        }
        bootstrap.finish();
    }

    @Override
    public boolean onFrame(int peer, int kind, long first, long second, Payload payload, long offset, int bytes) {
        assertEquals(other, peer);
        byte[] copy = new byte[bytes];
        payload.copyTo(offset, copy, 0, bytes);
        frames.add(new Frame(kind, first, second, copy));
        return first % 3 != 0;
    }

    @Override
    public void onPeerLost(int peer, String cause) {
        loss = cause;
    }

    private void keepsItsContract() throws Exception {
        survivesAFailedCopy();
        deliversInOrder();
        if (transport.bulk(other) != null) {
            pullsExposedMemory();
        }
        meet(); // so that nothing is left to send
        wakesOnlyWhenWatching();
        refusesFramesThatNobodyTakes();
        leavesWithoutLoss();
        assertNull(loss);
        assertEquals(0, counter("packets.dropped"));
        transport.close();
    }

    private static MemorySegment closedSegment() {
        try (Arena arena = Arena.ofConfined()) {
            return arena.allocate(8);
        }
    }

    private void survivesAFailedCopy() {
        MemorySegment closed = closedSegment();
        assertThrows(IllegalStateException.class, () -> transport.trySend(other, 1, 0, 0, closed, 0, 8));
    }

    private void deliversInOrder() {
        Random sent = new Random(other);
        Random expected = new Random(1 - other);
        int received = 0;
        for (int i = 0; i < FRAMES || received < FRAMES; i++) {
            if (i < FRAMES) {
                send(1 + i % 0xFFFF, i, -i, payload(sent));
            } else {
                pollUntil(() -> !frames.isEmpty());
            }
            for (; received < FRAMES && !frames.isEmpty(); received++) {
                Frame frame = frames.remove();
                assertEquals(1 + received % 0xFFFF, frame.kind());
                assertEquals(received, frame.first());
                assertEquals(-received, frame.second());
                assertArrayEquals(payload(expected), frame.payload());
            }
        }
    }

    private byte[] payload(Random random) {
        int longest = transport.pieceBytes(Long.MAX_VALUE);
        int choice = random.nextInt(1000);
        byte[] payload = new byte[choice == 0 ? longest : random.nextInt(choice < 5 ? longest : 100)];
        random.nextBytes(payload);
        return payload;
    }

    private void pullsExposedMemory() {
        int bytes = (8 << 20) + 3;
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment mine = arena.allocateFrom(JAVA_BYTE, pattern(other, bytes));
            MemorySegment theirs = arena.allocate(bytes);
            BulkMover mover = transport.bulk(other);
            BulkMover.Exposure exposure = mover.expose(other, mine.address(), bytes, _ -> {});
            send(1, exposure.remoteAddress(), exposure.key(), new byte[0]);
            Frame offer = receive();
            CompletableFuture<String> failure = new CompletableFuture<>();
            assertTrue(mover.pull(other, offer.first(), offer.second(), theirs.address(), bytes, failure::complete));
            pollUntil(failure::isDone);
            assertNull(failure.join());
            meet();
            exposure.close();
            assertArrayEquals(pattern(1 - other, bytes), theirs.toArray(JAVA_BYTE));
            assertEquals(bytes, counter("bytes.pulled"));
        }
    }

    private static byte[] pattern(int seed, int length) {
        byte[] bytes = new byte[length];
        new Random(seed).nextBytes(bytes);
        return bytes;
    }

    private void wakesOnlyWhenWatching() throws Exception {
        if (other == 0) {
            receive();
            send(1, 1, 0, new byte[0]);
            receive();
            Thread.sleep(100);
            send(1, 2, 0, new byte[0]);
            return;
        }
        // Uses up any wake that earlier traffic has left, and then the ticks that it has started.
        transport.poll(Effort.WAITING);
        transport.block(Duration.ofMillis(10).toNanos());
        assertTrue(transport.watch(Interest.NONE));
        CompletableFuture<Void> sleep = sleep();
        send(1, 0, 0, new byte[0]);
        assertThrows(TimeoutException.class, () -> sleep.get(200, TimeUnit.MILLISECONDS));
        transport.wake();
        sleep.get();
        assertEquals(1, receive().first());

        send(1, 0, 0, new byte[0]);
        while (frames.isEmpty()) {
            if (transport.watch(Interest.ANYTHING)) {
                sleep().get();
            }
            transport.poll(Effort.HELPING);
        }
        assertEquals(2, receive().first());
        transport.watch(Interest.NONE);
    }

    /** Longer than the test's deadline, so only a wake-up lets the test pass. */
    private CompletableFuture<Void> sleep() {
        return CompletableFuture.runAsync(
                () -> transport.block(Duration.ofHours(1).toNanos()));
    }

    private void refusesFramesThatNobodyTakes() {
        meet();
        bootstrap.fence();
        byte[] piece = new byte[transport.pieceBytes(Long.MAX_VALUE)];
        int accepted = 0;
        for (int i = 0; other == 1 && i < 2000; i++) {
            accepted += transport.trySend(other, 2, 1, 0, piece, 0, piece.length) ? 1 : 0;
            transport.poll(Effort.WAITING);
        }
        assertTrue(accepted <= 64, accepted + " frames were accepted for a rank that does not poll");
        bootstrap.fence();
        if (other == 1) {
            send(1, accepted, 0, new byte[0]);
        } else {
            Frame frame = receive();
            for (; frame.kind() == 2; frame = receive()) {
                accepted++;
            }
            assertEquals(accepted, frame.first());
        }
        meet();
    }

    private void leavesWithoutLoss() {
        int last = 200;
        if (other == 1) {
            for (int i = 0; i < last; i++) {
                send(1, i, 0, new byte[10_000]);
            }
        } else {
            pollUntil(() -> transport.hasLeft(other));
            assertEquals(last, frames.size());
            assertFalse(transport.trySend(other, 1, 0, 0, Memory.NOTHING, 0, 0));
        }
        pollUntil(transport::leave);
    }

    private void dropsOtherKeys() {
        send(1, 0, 0, new byte[8]);
        pollUntil(() -> counter("packets.dropped") == 1 && counter("packets.sent") == 1);
        assertTrue(frames.isEmpty());
        bootstrap.fence();
        transport.close();
    }

    private void losesAnAbsentPeer() {
        if (other == 0) {
            transport.close(); // with no goodbye, as if it had died
            bootstrap.fence();
            return;
        }
        bootstrap.fence();
        transport.trySend(other, 1, 0, 0, Memory.NOTHING, 0, 0);
        pollUntil(() -> loss != null);
        assertFalse(transport.hasLeft(other));
        pollUntil(transport::leave);
        transport.close();
    }

    private void meet() {
        send(1, 1, 0, new byte[0]);
        receive();
    }

    private void send(int kind, long first, long second, byte[] payload) {
        pollUntil(() -> transport.trySend(other, kind, first, second, payload, 0, payload.length));
    }

    private Frame receive() {
        pollUntil(() -> !frames.isEmpty());
        return frames.remove();
    }

    private void pollUntil(BooleanSupplier done) {
        while (!done.getAsBoolean()) {
            if (transport.poll(Effort.WAITING) == 0) {
                Thread.yield();
            }
        }
    }

    private long counter(String name) {
        Map<String, Long> counters = new HashMap<>();
        transport.addCounters(counters);
        return counters.get(System.getenv("JMPI_TRANSPORT") + "." + name);
    }
}
