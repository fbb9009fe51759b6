package io.jmpi.fabric;

import io.jmpi.core.memory.Payload;
import io.jmpi.core.memory.Region;
import io.jmpi.core.transport.FrameSink;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The receiving half of the pipeline: reads a peer's pieces into landing buffers, and hands their frames to the sink. Frames
 * that come behind a piece wait here as copies, so that the pieces behind them can be read meanwhile, and so that other
 * peers keep the inbox. The protocol's credit bounds them.
 */
final class PieceReceiver {
    private final OneSidedWire wire;
    private final Peers peers;
    private final Staging staging;
    private final Signals signals;
    private final Map<Peer, Source> sources = new HashMap<>();

    /** The same, in the order in which they get landing buffers. */
    private final ArrayDeque<Source> turns = new ArrayDeque<>(0);

    private boolean stopped;

    PieceReceiver(OneSidedWire wire, Peers peers, Staging staging, Signals signals) {
        this.wire = wire;
        this.peers = peers;
        this.staging = staging;
        this.signals = signals;
    }

    void onQuestion(Peer peer) {
        signals.send(peer, Signals.STAGING, staging.landing.isStocked() ? 1 : 0);
    }

    /** Returns false if no sender would describe a piece so. */
    boolean onPiece(Peer peer, long shape, long bytes, long address, long key) {
        long kind = shape >>> Integer.SIZE;
        int frameBytes = (int) shape;
        if (kind < 1 || kind >= Packet.OWN_KIND || frameBytes < 1 || bytes < 1 || bytes > Staging.LARGE_BYTES) {
            return false;
        }
        Source source = sources.get(peer);
        if (source == null) {
            source = new Source(peer);
            sources.put(peer, source);
            turns.addLast(source);
        }
        Piece piece = new Piece((int) kind, frameBytes, (int) bytes, address, key);
        source.undelivered.addLast(piece);
        source.unposted.addLast(piece);
        return true;
    }

    /** Keeps a frame if a piece of its peer is before it, and tells whether it has. */
    boolean hold(Peer peer, int kind, long first, long second, Payload payload, long offset, int bytes) {
        Source source = sources.get(peer);
        if (source != null) {
            MemorySegment copy = MemorySegment.ofArray(new byte[bytes]);
            payload.copyTo(offset, copy, 0, bytes);
            source.undelivered.addLast(new Frame(kind, first, second, copy));
        }
        return source != null;
    }

    /** Returns how many things it did. */
    int advance(FrameSink sink) {
        int work = 0;
        for (int left = turns.size(); left > 0 && !stopped; left--) {
            Source source = turns.getFirst();
            work += source.deliver(sink);
            turns.removeFirst();
            if (source.peer.retired || source.undelivered.isEmpty()) {
                source.drop();
            } else {
                turns.addLast(source);
            }
        }
        // One read in each turn. Whoever got none goes first next time.
        for (int idle = 0; idle < turns.size() && !stopped; ) {
            Source source = turns.getFirst();
            Staging.Buffer buffer = source.wantsBuffer() ? staging.landing.insist(source.peer) : null;
            if (buffer == null && source.wantsBuffer()) {
                source.failUnlessStocked();
            }
            idle = buffer != null && source.post(buffer) ? 0 : idle + 1;
            turns.addLast(turns.removeFirst());
        }
        return work;
    }

    /** The rank has failed. It may be called from within the sink. */
    void stop() {
        stopped = true;
    }

    boolean isBusy() {
        return !sources.isEmpty();
    }

    private sealed interface Item {}

    private record Frame(int kind, long first, long second, MemorySegment payload) implements Item {}

    private static final class Piece implements Item {
        private final int kind;
        private final int frameBytes;
        private final int bytes;
        private final long address;
        private final long key;
        private Staging.@Nullable Buffer buffer;
        private int delivered;

        Piece(int kind, int frameBytes, int bytes, long address, long key) {
            this.kind = kind;
            this.frameBytes = frameBytes;
            this.bytes = bytes;
            this.address = address;
            this.key = key;
        }
    }

    /** What one peer has sent and the sink has not had. After a failed read it stays, as a dam, until the peer retires. */
    private final class Source {
        private final Peer peer;
        private final ArrayDeque<Item> undelivered = new ArrayDeque<>();
        private final ArrayDeque<Piece> unposted = new ArrayDeque<>(4);

        Source(Peer peer) {
            this.peer = peer;
        }

        boolean wantsBuffer() {
            return !unposted.isEmpty() && peer.takesFrames() && peer.address != Wire.NO_ADDRESS;
        }

        void failUnlessStocked() {
            if (!staging.landing.isStocked()) {
                peers.lose(peer, "reads from lost peers hold this rank's staging buffers, and it gets no more");
            }
        }

        boolean post(Staging.Buffer buffer) {
            Piece piece = unposted.getFirst();
            long result = wire.read(
                    buffer, buffer.address, piece.bytes, buffer.registration, peer.address, piece.address, piece.key);
            if (result == 0) {
                buffer.onPosted();
                unposted.removeFirst().buffer = buffer;
                return true;
            }
            buffer.release();
            if (result != Wire.AGAIN) {
                peers.loseConnection(peer, wire.describe(result, "fi_read"));
            }
            return false;
        }

        int deliver(FrameSink sink) {
            int work = 0;
            for (Item item; !stopped && !peer.retired && (item = undelivered.peekFirst()) != null; work++) {
                if (item instanceof Frame frame) {
                    undelivered.removeFirst();
                    int bytes = (int) frame.payload.byteSize();
                    sink.onFrame(peer.rank, frame.kind, frame.first, frame.second, Payload.of(frame.payload), 0, bytes);
                } else if (!deliver((Piece) item, sink)) {
                    break;
                }
            }
            return work;
        }

        private boolean deliver(Piece piece, FrameSink sink) {
            Staging.Buffer buffer = piece.buffer;
            if (buffer == null || buffer.busy) {
                return false;
            } else if (buffer.error != 0) {
                peers.loseConnection(peer, wire.describe(buffer.error, "fi_read"));
                piece.buffer = null;
                buffer.release();
                return false;
            } else if (piece.delivered == 0) {
                signals.send(peer, Signals.TAKEN, 1); // first, so that the sender's next copy overlaps this one
                staging.bytesCopied += piece.bytes;
            }
            Region payload = buffer.region;
            while (piece.delivered < piece.bytes && !stopped) {
                int at = piece.delivered;
                int bytes = Math.min(piece.frameBytes, piece.bytes - at);
                piece.delivered += bytes; // first, in case the sink throws
                sink.onFrame(peer.rank, piece.kind, 0, 0, payload, at, bytes);
            }
            undelivered.removeFirst();
            buffer.release();
            return true;
        }

        void drop() {
            sources.remove(peer);
            for (Item item : undelivered) {
                if (item instanceof Piece piece && piece.buffer != null) {
                    piece.buffer.release();
                }
            }
        }
    }
}
