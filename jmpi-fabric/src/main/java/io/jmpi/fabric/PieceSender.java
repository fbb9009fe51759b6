package io.jmpi.fabric;

import io.jmpi.fabric.RmaWire.Registration;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.Objects;

/**
 * The sending half of the pipeline. A run of frames is copied into a staging buffer as one <em>piece</em>, which the
 * peer's {@link PieceReceiver} reads. The buffer comes back when the peer says that it has.
 */
final class PieceSender {
    /** A piece costs a round trip more than packets do. */
    static final int LEAST_BYTES = 64 << 10;

    private static final int DECLINED = 0;
    private static final int WAIT = -1;

    long bytesStaged;

    private final Staging staging;
    private final Signals signals;
    private final Clock clock;
    private final int mostBytes;

    /** The pieces that each peer has yet to read, oldest first. */
    private final Map<Peer, ArrayDeque<Staging.Buffer>> unread = new HashMap<>();

    // By rank: who was asked whether it has a buffer to read into, and the answers.
    private final BitSet asked = new BitSet(0);
    private final BitSet willing = new BitSet(0);
    private final BitSet unable = new BitSet(0);

    private long unableSince;

    PieceSender(OneSidedWire wire, Staging staging, Signals signals, Clock clock) {
        this.staging = staging;
        this.signals = signals;
        this.clock = clock;
        mostBytes = (int) Math.min(Staging.LARGE_BYTES, wire.largestReadBytes());
    }

    /** See {@link io.jmpi.core.transport.Transport#trySendPieces}. */
    int trySend(Peer peer, int kind, Object base, long offset, int bytes, int frameBytes) {
        ArrayDeque<Staging.Buffer> held = unread.get(peer);
        // Packets that follow a piece are copied once more, so even a short tail stays in the pipeline.
        if (!peer.takesFrames() || frameBytes > mostBytes || (held == null && !isWorthTrying(peer, bytes))) {
            return DECLINED;
        } else if (!willing.get(peer.rank)) {
            if (!asked.get(peer.rank)) {
                asked.set(peer.rank);
                signals.send(peer, Signals.MAY_STAGE, 0);
            }
            return WAIT;
        } else if (!signals.hasRoom(peer)) {
            return WAIT;
        }
        Staging.Buffer buffer = staging.outgoing.take(peer);
        if (buffer == null) {
            return held != null || !staging.outgoing.isStuck() ? WAIT : DECLINED;
        }
        int length = Math.min(bytes, mostBytes - mostBytes % frameBytes);
        boolean filled = false;
        try {
            buffer.fill(base, offset, length);
            filled = true;
        } catch (IllegalStateException freedMemory) {
            return DECLINED; // a single frame meets it too, and has a send to fail
        } finally {
            if (!filled) {
                buffer.release();
            }
        }
        if (held == null) {
            held = new ArrayDeque<>(4);
            unread.put(peer, held);
        }
        held.addLast(buffer);
        Registration registration = Objects.requireNonNull(buffer.registration);
        long shape = (long) kind << Integer.SIZE | frameBytes;
        signals.trySend(peer, Signals.PIECE, shape, length, registration.remoteAddress(), registration.key());
        bytesStaged += length;
        return Math.ceilDiv(length, frameBytes);
    }

    private boolean isWorthTrying(Peer peer, int bytes) {
        if (bytes < LEAST_BYTES) {
            return false;
        } else if (!unable.isEmpty() && clock.nanos() - unableSince > Staging.RETRY_NANOS) {
            asked.andNot(unable);
            unable.clear();
        }
        return !unable.get(peer.rank) && staging.outgoing.isStocked();
    }

    void onAnswer(Peer peer, boolean yes) {
        if (!yes && unable.isEmpty()) {
            unableSince = clock.nanos();
        }
        (yes ? willing : unable).set(peer.rank);
    }

    /** Returns false if the peer has not that many. */
    boolean onTaken(Peer peer, long count) {
        ArrayDeque<Staging.Buffer> held = unread.get(peer);
        if (held == null || count < 1 || count > held.size()) {
            return false;
        }
        for (long left = count; left > 0; left--) {
            held.removeFirst().release();
        }
        if (held.isEmpty()) {
            unread.remove(peer);
        }
        return true;
    }

    /** Takes the pieces of retired peers out of their reach. */
    void sweep() {
        for (Iterator<Map.Entry<Peer, ArrayDeque<Staging.Buffer>>> all =
                        unread.entrySet().iterator();
                all.hasNext(); ) {
            Map.Entry<Peer, ArrayDeque<Staging.Buffer>> each = all.next();
            if (each.getKey().retired) {
                for (Staging.Buffer buffer : each.getValue()) {
                    buffer.discard();
                }
                all.remove();
            }
        }
    }

    boolean isBusy() {
        return !unread.isEmpty();
    }

    /** Whether a peer that still takes frames has yet to read some. */
    boolean owesData() {
        for (Peer peer : unread.keySet()) {
            if (peer.takesFrames()) {
                return true;
            }
        }
        return false;
    }
}
