package io.jmpi.fabric;

import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.Set;

/**
 * Sends the frames that two transports exchange about RDMA, and that no sink sees. Their kind is {@link Packet#OWN_KIND},
 * their first word a subject, their second its value, and their payload {@link #WORDS} further words.
 */
final class Signals {
    static final int WORDS = 3;

    /** May I send you pieces? */
    static final int MAY_STAGE = 1;

    /** The answer: 1 or 0. */
    static final int STAGING = 2;

    /** Read a piece, which holds frames: their kind in the upper half, and their size; the length, address and key. */
    static final int PIECE = 3;

    /** This many of the oldest pieces have been read. */
    static final int TAKEN = 4;

    /** What is the key of the share with this id? */
    static final int OPEN = 5;

    /** The answer: the id; the address and key. */
    static final int GRANT = 6;

    /** Start no more accesses to the share with this id. It also answers an {@link #OPEN} that comes too late. */
    static final int RECALL = 7;

    /** The answer, once none is in flight. */
    static final int RETURNED = 8;

    private final Outbox outbox;
    private final long[] words = new long[WORDS];
    private final ArrayDeque<Signal> unsent = new ArrayDeque<>(0);
    private final Set<Peer> full = new HashSet<>();

    private record Signal(Peer peer, int subject, long value, long first, long second) {}

    Signals(Outbox outbox) {
        this.outbox = outbox;
    }

    void send(Peer peer, int subject, long value) {
        send(peer, subject, value, 0, 0);
    }

    /** It goes after the peer's earlier signals, once there is room. */
    void send(Peer peer, int subject, long value, long first, long second) {
        if (!unsent.isEmpty() || !trySend(peer, subject, value, first, second, 0)) {
            unsent.addLast(new Signal(peer, subject, value, first, second));
        }
    }

    /** Sends it in its place among the sink's frames, or returns false. Nothing follows a goodbye, from either side. */
    boolean trySend(Peer peer, int subject, long value, long first, long second, long third) {
        if (!peer.takesFrames() || peer.goodbyeSent) {
            return true;
        }
        words[0] = first;
        words[1] = second;
        words[2] = third;
        if (outbox.append(peer, Packet.OWN_KIND, subject, value, words, 0, WORDS * Long.BYTES) == 0) {
            return false;
        }
        outbox.post(peer);
        return true;
    }

    /** Whether {@link #trySend} is sure to succeed. */
    boolean hasRoom(Peer peer) {
        return outbox.hasRoom(peer);
    }

    /** Returns how many it has sent. */
    int flush() {
        int count = unsent.size();
        for (int left = count; left > 0; left--) {
            Signal next = unsent.removeFirst();
            if (full.contains(next.peer) || !trySend(next.peer, next.subject, next.value, next.first, next.second, 0)) {
                full.add(next.peer);
                unsent.addLast(next);
            }
        }
        full.clear();
        return count - unsent.size();
    }

    boolean isBusy() {
        return !unsent.isEmpty();
    }
}
