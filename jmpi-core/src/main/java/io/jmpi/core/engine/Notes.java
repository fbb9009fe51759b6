package io.jmpi.core.engine;

import io.jmpi.core.memory.Memory;
import io.jmpi.core.transport.Transport;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * What engines tell each other beside the program's messages, when a rank waits for long or leaves. A note is some longs,
 * which start with its subject. It is not matched, costs no credit, and does not count as the rank's activity. Under the
 * engine's lock.
 */
final class Notes {
    // The subjects of CallComparison.
    static final int RECENT_CALLS = 1;
    static final int CALL_TOTALS = 2;

    // Those of StuckSearch.
    static final int QUESTION = 3;
    static final int ANSWER = 4;
    static final int VERDICT = 5;

    private final Engine engine;
    private final ArrayDeque<Note> arrived = new ArrayDeque<>(0);
    private long rounds;

    @SuppressWarnings("ArrayRecordComponent") // never changed or compared
    record Note(int peer, int subject, long[] words) {}

    Notes(Engine engine) {
        this.engine = engine;
    }

    /** Sends the words of {@code head} and then those of {@code body}, unless the peer has left, or may have unseen. */
    void send(int rank, int subject, long[] head, long... body) {
        Peer peer = engine.peer(rank);
        if (peer.transport.hasLeft(rank) || !engine.mayApproach(rank)) {
            return;
        }
        long[] words = Arrays.copyOf(head, head.length + body.length);
        System.arraycopy(body, 0, words, head.length, body.length);
        int bytes = words.length * Long.BYTES;
        int piece = peer.transport.pieceBytes(bytes);
        for (int at = 0; at < bytes; at += piece) {
            int length = Math.min(piece, bytes - at);
            engine.outbound.sendControl(
                    peer, new Peer.Control(Frames.NOTE | Transport.URGENT, subject, bytes, words, at, length));
        }
    }

    void onFrame(Peer peer, long subject, long total, MemorySegment payload, long offset, int bytes) {
        long longest = Long.BYTES * (4L * CallLog.MOST_RECENT + 4L * engine.peers.length);
        if (peer.note == null && total > 0 && total <= longest && total % Long.BYTES == 0) {
            peer.note = new long[(int) (total / Long.BYTES)];
            peer.noteBytes = 0;
        }
        long[] words = peer.note;
        if (words == null || total != (long) words.length * Long.BYTES || bytes > total - peer.noteBytes) {
            engine.onProtocolError(peer.rank, "a malformed note");
            return;
        }
        Memory.write(payload, offset, words, peer.noteBytes, bytes);
        peer.noteBytes += bytes;
        peer.hasSentNote = true;
        if (peer.noteBytes == total) {
            peer.note = null;
            arrived.add(new Note(peer.rank, (int) subject, words));
        }
    }

    /** A positive number that ties answers to their questions. */
    long newRound() {
        return ++rounds;
    }

    /** Without the lock, only a hint. */
    boolean hasArrived() {
        return !arrived.isEmpty();
    }

    /** The oldest that has arrived. */
    @Nullable
    Note take() {
        return arrived.poll();
    }
}
