package io.jmpi.fabric;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.jmpi.core.memory.Payload;
import io.jmpi.core.transport.FrameSink;
import io.jmpi.core.transport.Transport;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.Map;
import java.util.SplittableRandom;

/** Sends numbered frames through a transport, checks that each peer's come whole and in order, and treats a loss as the engine does. */
final class RecordingSink implements FrameSink {
    final Transport transport;
    final Map<Integer, String> losses = new HashMap<>();

    private final Map<Integer, Integer> sent = new HashMap<>();
    private final Map<Integer, Integer> received = new HashMap<>();

    RecordingSink(Transport transport) {
        this.transport = transport;
        transport.attach(this);
    }

    int sentTo(int peer) {
        return sent.getOrDefault(peer, 0);
    }

    int receivedFrom(int peer) {
        return received.getOrDefault(peer, 0);
    }

    boolean send(int peer, int bytes) {
        long seed = (long) peer << 32 | sentTo(peer);
        MemorySegment payload = MemorySegment.ofArray(payload(seed, bytes));
        boolean taken = transport.trySend(peer, 1, sentTo(peer), seed, payload, 0, bytes);
        sent.merge(peer, taken ? 1 : 0, Integer::sum);
        return taken;
    }

    private static byte[] payload(long seed, int bytes) {
        byte[] payload = new byte[bytes];
        new SplittableRandom(seed).nextBytes(payload);
        return payload;
    }

    long counter(String name) {
        Map<String, Long> counters = new HashMap<>();
        transport.addCounters(counters);
        return counters.get(name);
    }

    @Override
    public boolean onFrame(int peer, int kind, long first, long second, Payload payload, long offset, int bytes) {
        assertEquals(receivedFrom(peer), first);
        byte[] copy = new byte[bytes];
        payload.copyTo(offset, MemorySegment.ofArray(copy), 0, bytes);
        assertArrayEquals(payload(second, bytes), copy);
        received.merge(peer, 1, Integer::sum);
        return true;
    }

    @Override
    public void onPeerLost(int peer, String cause) {
        losses.put(peer, cause);
        transport.revokePulls(peer);
    }
}
