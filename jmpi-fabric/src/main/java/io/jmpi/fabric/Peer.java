package io.jmpi.fabric;

import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** What this rank knows of its exchange with one other. */
final class Peer {
    final int rank;

    /** Its handle in the address table. */
    final long address;

    /** Its host, interface and IP address, for messages. */
    final String place;

    /** Packets that libfabric has not been given yet. Frames are added to the last. */
    final ArrayDeque<Outbox.Slot> queued = new ArrayDeque<>(4);

    /** Send slots that it uses, queued or in flight. */
    int slots;

    int credits = Packet.WINDOW;
    int sendSequence;

    /** Whether it is on the outbox's list of peers with something to post. */
    boolean listed;

    /** Whether libfabric has refused every packet since {@link #refusedSince}, as it does while it connects. */
    boolean refused;

    long refusedSince;

    /** The small frames sent in quick succession, the poll after which they began, and the time of the last. */
    int burstFrames;

    int burstEpoch;
    long burstNanos;

    /** Packets that completed before their turn, by sequence number. Null until one does. */
    Inbox.@Nullable Slot @Nullable [] early;

    int receiveSequence;

    /** Credits for packets that were consumed, not yet returned. */
    int owed;

    /** Set by every packet from it. {@link Pulse} moves it to {@link #heardBefore}. */
    boolean heardFrom;

    boolean heardBefore;

    /** For how long nothing has come from it, and nothing has gone to it. */
    long silentNanos;

    long neglectedNanos;
    int checkedSequence;

    /** Whether libfabric has ever taken a packet for it. */
    boolean connected;

    /** When the engine may be told that it is lost. */
    long lossDueAt;

    int openPulls;

    boolean goodbyeDue;
    boolean goodbyeSent;

    /** Whether its goodbye has arrived, after all of its frames. */
    boolean left;

    long leftAt;

    /** Why it is unreachable, if it is. */
    @Nullable
    String lostBecause;

    Peer(int rank, long address, String place) {
        this.place = place;
        this.rank = rank;
        this.address = address;
    }

    boolean hasAnswered() {
        return heardFrom || heardBefore;
    }

    boolean takesFrames() {
        return !left && lostBecause == null;
    }
}
