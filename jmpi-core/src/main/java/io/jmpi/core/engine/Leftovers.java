package io.jmpi.core.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jmpi.core.memory.Memory;
import io.jmpi.core.transport.Effort;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Finds messages that are never received. A closing rank sends every other a farewell, which follows all its messages
 * and has their source lines. It waits only briefly for theirs, since a peer may be waiting for it; what is sent to it
 * later is found by the sender. Under the engine's lock.
 */
final class Leftovers {
    /** Negative, so that no collective of the world has it. */
    private static final int FAREWELL_TAG = -2;

    private static final long PATIENCE_NANOS = 500_000_000;
    private static final int LINES_PER_PEER = 32;
    private static final int MOST_LATE_SENDS = 64;

    private final Engine engine;

    /** By peer and envelope, the line of the latest send. */
    private final Map<Integer, LinkedHashMap<Long, String>> lines = new HashMap<>();

    private final List<Late> late = new ArrayList<>();

    /** A send to a rank that had closed. The operation may be reused, but only one that is not can be cancelled. */
    private record Late(Send send, String text) {}

    Leftovers(Engine engine) {
        this.engine = engine;
    }

    /** Whether the envelope is that of a point-to-point message, and not a partition or a part of making a group. */
    static boolean isPlain(long envelope) {
        return envelope >>> 62 == 0 && !Frames.isCollective(envelope);
    }

    void onSend(Send send, String line) {
        LinkedHashMap<Long, String> recent = lines.computeIfAbsent(send.peer, _ -> new LinkedHashMap<>());
        recent.putLast(send.envelope, line);
        if (recent.size() > LINES_PER_PEER) {
            recent.pollFirstEntry();
        }
        if (late.size() < MOST_LATE_SENDS && hasClosed(send.peer)) {
            late.add(new Late(send, describe(engine.world().rank(), send.peer, send, line)));
        }
    }

    private boolean hasClosed(int peer) {
        return farewellOf(peer) != null || engine.transportTo(peer).hasLeft(peer);
    }

    private @Nullable Arrival farewellOf(int peer) {
        return engine.matcher.findArrival(engine.world().ownEnvelope(FAREWELL_TAG, true), peer);
    }

    /** Call it once, at the end. */
    List<String> collect() {
        sayFarewell();
        awaitFarewells();
        List<String> found = new ArrayList<>();
        for (Arrival arrival = oldestArrival(); arrival != null; arrival = arrival.newer) {
            // Until its sender closes, an announced message can be cancelled.
            if (isPlain(arrival.envelope) && (!arrival.announced || hasClosed(arrival.peer))) {
                found.add(describe(arrival.peer, engine.world().rank(), arrival, lineOf(arrival)));
            } else if (arrival.envelope >= 0
                    && Frames.isCollective(arrival.envelope)
                    && (int) arrival.envelope == Agreement.TAG) {
                byte[] bytes = bytesOf(arrival);
                CallNote.Signed call = CallNote.Signed.decode(bytes, bytes.length);
                if (call != null) {
                    found.add(call.describe(arrival.peer, "") + ", but rank "
                            + engine.world().rank() + " never did");
                }
            }
        }
        for (Late each : late) {
            if (!each.send.cancelled && each.send.failure == null) {
                found.add(each.text);
            }
        }
        return found;
    }

    /** The matcher links all unmatched messages, so any one leads to the rest; this rank's own farewell is one. */
    private @Nullable Arrival oldestArrival() {
        Arrival arrival = farewellOf(engine.world().rank());
        while (arrival != null && arrival.older != null) {
            arrival = arrival.older;
        }
        return arrival;
    }

    private void sayFarewell() {
        for (int peer = 0; peer < engine.peers.length; peer++) {
            StringBuilder text = new StringBuilder();
            lines.getOrDefault(peer, new LinkedHashMap<>())
                    .forEach((envelope, line) ->
                            text.append(envelope).append(' ').append(line).append('\n'));
            if (!engine.transportTo(peer).hasLeft(peer)) {
                Agreement.tell(
                        engine.world(),
                        "close",
                        peer,
                        FAREWELL_TAG,
                        text.toString().getBytes(UTF_8));
            }
        }
    }

    private void awaitFarewells() {
        long start = System.nanoTime();
        int heard = 0;
        while (heard < engine.peers.length && engine.isHealthy() && System.nanoTime() - start < PATIENCE_NANOS) {
            Arrival farewell = farewellOf(heard);
            boolean left = engine.transportTo(heard).hasLeft(heard);
            if (farewell != null && farewell.position == farewell.bytes) {
                heard++;
            } else if (engine.progress.step(Effort.WAITING) == 0) {
                heard += left ? 1 : 0;
                engine.lock.unlock();
                LockSupport.parkNanos(200_000);
                engine.lock.lock();
            }
        }
    }

    private @Nullable String lineOf(Arrival message) {
        Arrival farewell = farewellOf(message.peer);
        String key = message.envelope + " ";
        return farewell == null
                ? null
                : new String(bytesOf(farewell), UTF_8)
                        .lines()
                        .filter(line -> line.startsWith(key))
                        .map(line -> line.substring(key.length()))
                        .findFirst()
                        .orElse(null);
    }

    private static byte[] bytesOf(Arrival arrival) {
        byte[] bytes = new byte[(int) arrival.position];
        Memory.write(arrival.storage, 0, bytes, 0, bytes.length);
        return bytes;
    }

    static String describe(int from, int to, Transfer message, @Nullable String line) {
        return "a message was never received: " + MessageTypes.amount((int) message.signature, message.bytes)
                + " from rank " + from + " to rank " + to + " with tag " + (int) message.envelope
                + (line == null ? "" : ", sent at " + line);
    }
}
