package io.jmpi.fabric;

import org.jspecify.annotations.Nullable;

/** What this rank knows of its exchange with one other. */
final class Peer {
    final int rank;

    /** Both are missing until the launcher has answered. Packets and reads wait meanwhile, as for a connection. */
    long address = Wire.NO_ADDRESS;

    @Nullable
    Card card;

    /** The list of packets that the wire has not been given yet. Frames are added to the last. */
    Outbox.@Nullable Slot firstQueued;

    Outbox.@Nullable Slot lastQueued;

    /** Send slots that it uses, queued or in flight. */
    int slots;

    /** The data packets posted to it, and how many of them it has consumed. Like all such counts, they wrap. */
    int sendSequence;

    int acknowledged;

    /** Whether it is on the outbox's list of peers with something to post. */
    boolean listed;

    /** Whether the wire has refused every packet since {@link #refusedSince}, as it does while it connects. */
    boolean refused;

    long refusedSince;

    /** The small frames sent in quick succession, the poll after which they began, and the time of the last. */
    int burstFrames;

    int burstEpoch;
    long burstNanos;

    /** Packets that completed before their turn, by sequence number. Null until one does. */
    Inbox.@Nullable Slot @Nullable [] early;

    int receiveSequence;

    /** How many data packets it is known to have sent, if that is more than {@link #receiveSequence}. */
    int promised;

    /** The packet that {@link Pulse} misses, for how long, and at how many checks later ones had come. */
    int missing;

    long missingNanos;
    int overtaken;

    /** Its data packets that were consumed, and how many of them it has been told of. */
    int consumed;

    int credited;

    /** Whether a frame has gone either way. */
    boolean hasFrames;

    /** Set by every packet from it. {@link Pulse} moves it to {@link #heardBefore}. */
    boolean heardFrom;

    boolean heardBefore;

    /** For how long nothing has come from it, and nothing has gone to it. */
    long silentNanos;

    /** How long it has refused packets or not answered, since the launcher was last asked whether it has finished. */
    long unsureNanos;

    long neglectedNanos;
    int checkedSequence;

    /** The two rest for at least 2 to this power seconds between signs. It only grows, and every packet tells the other. */
    int pace;

    /** Whether the wire has ever taken a packet for it. */
    boolean connected;

    /** When the engine may be told that it is lost. */
    long lossDueAt;

    /** The open questions whether it has finished, and whether the one that precedes the report of its loss was put. */
    int finishQuestions;

    boolean askedBeforeLoss;

    int openPulls;
    int readsInFlight;

    boolean goodbyeDue;
    boolean goodbyeSent;
    int failedGoodbyes;

    /** Whether its goodbye has arrived, after all of its frames, or the launcher says that it has finished. */
    boolean left;

    long leftAt;

    /** Why it is unreachable, if it is. */
    @Nullable
    String lostBecause;

    /** Whether {@link Retirement} has taken back what it held, and whether its packets are dropped from then on. */
    boolean retired;

    boolean shutOut;

    Peer(int rank) {
        this.rank = rank;
    }

    boolean hasCredit() {
        return sendSequence - acknowledged < Packet.WINDOW;
    }

    /** Whether enough credit is owed for a packet of its own. */
    boolean isDueCredit() {
        return consumed - credited >= Packet.WINDOW / 2;
    }

    /** Whether each side has all that the other has sent, and knows that the other has. */
    boolean isSettled() {
        return sendSequence == acknowledged && consumed == credited && hasAnswered() && !goodbyeSent;
    }

    boolean hasAnswered() {
        return heardFrom || heardBefore;
    }

    boolean takesFrames() {
        return !left && lostBecause == null;
    }
}
