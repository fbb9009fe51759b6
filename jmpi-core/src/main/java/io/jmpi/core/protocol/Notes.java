package io.jmpi.core.protocol;

import io.jmpi.core.memory.Payload;
import io.jmpi.core.transport.Transport;
import java.util.ArrayDeque;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * What ranks tell each other beside the program's messages, when a rank waits for long, leaves, or recovers. A note is some longs,
 * which start with its subject. It is not matched, costs no credit, and does not count as the rank's activity. For whoever
 * holds the protocol.
 */
public final class Notes {
    /** Notes from this subject on go to the {@link Reader} as they arrive, and count as in flight until then,
     * since they may end a wait. The others wait to be taken. */
    public static final int FIRST_PROMPT_SUBJECT = 16;

    /** A note may have this many words, and four more for each peer. */
    private static final int MOST_WORDS = 512;

    private final Protocol protocol;
    private final ArrayDeque<Note> arrived = new ArrayDeque<>(0);

    public @Nullable Reader reader;

    /** It is called from within a poll. */
    public interface Reader {
        void onNote(Note note);
    }

    @SuppressWarnings("ArrayRecordComponent") // never changed or compared
    public record Note(int peer, int subject, long[] words) {}

    Notes(Protocol protocol) {
        this.protocol = protocol;
    }

    /** Sends the words of {@code head} and then those of {@code body}, unless the peer has left, or may have unseen. */
    public void send(int rank, int subject, long[] head, long... body) {
        if (protocol.mayApproach(rank)) {
            long[] words = Arrays.copyOf(head, head.length + body.length);
            System.arraycopy(body, 0, words, head.length, body.length);
            post(rank, subject, words);
        }
    }

    /** Sends a note that a call of the program needs, even to a peer that may have left unseen. It takes over the words. */
    public void sendForProgram(int rank, int subject, long... words) {
        if (!protocol.hasFinished()) {
            post(rank, subject, words);
        }
    }

    private void post(int rank, int subject, long[] words) {
        Peer peer = protocol.peers.get(rank);
        if (peer.loss != null || peer.transport.hasLeft(rank)) {
            return;
        }
        int bytes = words.length * Long.BYTES;
        int piece = peer.transport.pieceBytes(bytes);
        for (int at = 0; at < bytes; at += piece) {
            int length = Math.min(piece, bytes - at);
            peer.framesSent += subject >= FIRST_PROMPT_SUBJECT ? 1 : 0;
            protocol.outbound.sendControl(
                    peer, new Peer.Control(Frames.NOTE | Transport.URGENT, subject, bytes, words, at, length));
        }
    }

    void onFrame(Peer peer, long subject, long total, Payload payload, long offset, int bytes) {
        long longest = Long.BYTES * (MOST_WORDS + 4L * protocol.peerCount());
        if (peer.note == null && total > 0 && total <= longest && total % Long.BYTES == 0) {
            peer.note = new long[(int) (total / Long.BYTES)];
            peer.noteBytes = 0;
        }
        long[] words = peer.note;
        if (words == null || total != (long) words.length * Long.BYTES || bytes > total - peer.noteBytes) {
            protocol.onViolation(peer, "a malformed note");
            return;
        }
        payload.copyTo(offset, words, peer.noteBytes, bytes);
        peer.noteBytes += bytes;
        peer.hasSentNote = true;
        if (peer.noteBytes == total) {
            peer.note = null;
            Note note = new Note(peer.rank, (int) subject, words);
            if (note.subject >= FIRST_PROMPT_SUBJECT && reader != null) {
                reader.onNote(note);
            } else {
                arrived.add(note);
            }
        }
    }

    /** From any other thread, only a hint. */
    public boolean hasArrived() {
        return !arrived.isEmpty();
    }

    /** The oldest that has arrived. */
    @Nullable
    public Note take() {
        return arrived.poll();
    }
}
