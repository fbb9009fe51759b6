package io.jmpi.core.observe;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.jmpi.core.operation.CallNote;
import io.jmpi.core.operation.Context;
import io.jmpi.core.operation.SendBuffer;
import io.jmpi.core.progress.Engine;
import io.jmpi.core.protocol.Arrival;
import io.jmpi.core.protocol.Envelopes;
import io.jmpi.core.protocol.MessageTypes;
import io.jmpi.core.protocol.Operation;
import io.jmpi.core.protocol.Send;
import io.jmpi.core.protocol.Transfer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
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
    private static final long NAP_NANOS = 200_000;
    private static final int LINES_PER_PEER = 32;
    private static final int MOST_LATE_SENDS = 64;

    private final Engine engine;

    /** By peer and envelope, the line of the latest send. */
    private final Map<Integer, LinkedHashMap<Long, String>> lines = new HashMap<>();

    private final List<Late> late = new ArrayList<>();

    /** A send to a rank that had closed. The operation may be reused, but only one that is not can be cancelled. */
    private record Late(Operation whole, Send send, String text) {}

    Leftovers(Engine engine) {
        this.engine = engine;
    }

    /** Before the operation begins, of which the send is a part. */
    void onSend(Operation whole, Send send, String line) {
        LinkedHashMap<Long, String> recent = lines.computeIfAbsent(send.awaitedPeer(), _ -> new LinkedHashMap<>());
        recent.putLast(send.envelope(), line);
        if (recent.size() > LINES_PER_PEER) {
            recent.pollFirstEntry();
        }
        if (late.size() < MOST_LATE_SENDS && hasClosed(send.awaitedPeer())) {
            late.add(new Late(whole, send, describe(engine.protocol.rank, send.awaitedPeer(), send, line)));
        }
    }

    private boolean hasClosed(int peer) {
        return farewellOf(peer) != null || engine.protocol.hasLeft(peer);
    }

    private @Nullable Arrival farewellOf(int peer) {
        return engine.protocol.inventory.findUnmatched(Envelopes.of(0, FAREWELL_TAG, true), peer);
    }

    /** Call it once, at the end. */
    List<String> collect(Context world) {
        if (world.whyNoCalls() == null) { // else farewells cannot travel
            sayFarewell(world);
            awaitFarewells();
        }
        List<String> found = new ArrayList<>();
        for (Arrival arrival = engine.protocol.inventory.oldestUnmatched();
                arrival != null;
                arrival = arrival.newer()) {
            if (engine.protocol.damage.excuses(arrival) || arrival.envelope() == world.home.tuningEnvelope) {
                continue;
            }
            // Until its sender closes, an announced message can be cancelled.
            if (Envelopes.isPlain(arrival.envelope()) && (!arrival.isAnnounced() || hasClosed(arrival.awaitedPeer()))) {
                found.add(describe(arrival.awaitedPeer(), engine.protocol.rank, arrival, lineOf(arrival)));
            } else if (Envelopes.isOfCall(arrival.envelope()) && (int) arrival.envelope() == Agreement.TAG) {
                byte[] bytes = arrival.contents();
                CallNote.Signed call = CallNote.Signed.decode(bytes, bytes.length);
                if (call != null) {
                    found.add(call.describe(arrival.awaitedPeer(), "") + ", but rank " + engine.protocol.rank
                            + " never did");
                }
            }
        }
        for (Late each : late) {
            boolean refused = each.whole instanceof SendBuffer.Buffered && !each.whole.isOver();
            if (!refused
                    && each.send.space.whyNoMessages() == null
                    && !each.send.wasWithdrawn()
                    && each.send.failure() == null) {
                found.add(each.text);
            }
        }
        return found;
    }

    private void sayFarewell(Context world) {
        for (int peer = 0; peer < engine.protocol.worldSize; peer++) {
            StringBuilder text = new StringBuilder();
            lines.getOrDefault(peer, new LinkedHashMap<>())
                    .forEach((envelope, line) ->
                            text.append(envelope).append(' ').append(line).append('\n'));
            if (!engine.protocol.hasLeft(peer)) {
                Agreement.tell(
                        world, "close", peer, FAREWELL_TAG, text.toString().getBytes(UTF_8));
            }
        }
    }

    private void awaitFarewells() {
        long start = engine.scheduler.nanoTime();
        int heard = 0;
        while (heard < engine.protocol.worldSize
                && engine.health.isSound()
                && engine.scheduler.nanoTime() - start < PATIENCE_NANOS) {
            Arrival farewell = farewellOf(heard);
            boolean left = engine.protocol.hasLeft(heard);
            if (farewell != null && farewell.isWhole()) {
                heard++;
            } else if (!engine.advanceOrNap(NAP_NANOS)) {
                heard += left ? 1 : 0;
            }
        }
    }

    private @Nullable String lineOf(Arrival message) {
        Arrival farewell = farewellOf(message.awaitedPeer());
        String key = message.envelope() + " ";
        return farewell == null
                ? null
                : new String(farewell.contents(), UTF_8)
                        .lines()
                        .filter(line -> line.startsWith(key))
                        .map(line -> line.substring(key.length()))
                        .findFirst()
                        .orElse(null);
    }

    static String describe(int from, int to, Transfer message, @Nullable String line) {
        return "a message was never received: " + MessageTypes.amount((int) message.signature(), message.length())
                + " from rank " + from + " to rank " + to + " with tag " + (int) message.envelope()
                + (line == null ? "" : ", sent at " + line);
    }
}
