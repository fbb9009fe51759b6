package io.jmpi.core.transport;

import java.util.BitSet;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Delivers frames reliably and in order per peer, and moves bulk data. It knows nothing of matching.
 *
 * <p>Peers are ranks of the world. Every method but {@link #block}, {@link #linger} and {@link #wake} is called under the engine's lock,
 * from any thread, and must not wait.
 */
public interface Transport {
    /** Set in a frame's kind if a peer that is computing should be disturbed for it. It arrives with the frame. */
    int URGENT = 1 << 15;

    /** Every transport takes a payload of this many bytes. */
    int MIN_PAYLOAD = 64;

    /**
     * How long a transport keeps the loss of a peer to itself. A launcher that ends the job does so meanwhile, and so
     * names the rank that died instead of a survivor that failed in turn.
     */
    long LOSS_DELAY_NANOS = 700_000_000;

    int ALL_PEERS = -1;

    /** Called once, before any other method. */
    void attach(FrameSink sink);

    /** The payload size into which a message of this length is best cut: a multiple of 8, and a legal frame. A message no longer than the answer for 0 goes whole. */
    int pieceBytes(long messageBytes);

    /** The same for data that a packer gathers, which takes longer for each byte. */
    default int packedPieceBytes(long messageBytes) {
        return pieceBytes(messageBytes);
    }

    /** The longest message that is worth sending before its receive is posted. */
    long eagerLimit();

    /**
     * Sends a frame, or returns false if there is no room now. The payload is copied with {@link
     * io.jmpi.core.memory.Memory#read} before this returns. If that throws, nothing is sent and the transport stays
     * usable. It never calls the sink. A frame that was accepted needs no further call to leave, or else {@link #watch}
     * arranges for one.
     *
     * @param kind 1 to 65535; like the two words, it is opaque to the transport
     */
    boolean trySend(int peer, int kind, long first, long second, Object base, long offset, int bytes);

    /**
     * A short cut past {@link #trySend}: sends data as frames of {@code pieceBytes} each, or the rest, whose words mean nothing.
     * Returns how many had room, or -1 if the caller had better wait than send one frame. It may always decline.
     */
    default int trySendPieces(int peer, int kind, Object base, long offset, int bytes, int pieceBytes) {
        return 0;
    }

    /** Hands a bounded number of frames to the sink, advances transfers, and returns how many things it did. */
    int poll(Effort effort);

    /**
     * A short cut past {@link #poll}: consumes the peer's next frame if that has this kind and first word, has its length as
     * its second, and fits the room. Returns the length, which it has copied, or else -1. It may always decline.
     *
     * @param spinNanos how long it may wait for a frame
     */
    default long tryTake(int peer, int kind, long first, Object base, long offset, long room, int spinNanos) {
        return -1;
    }

    /**
     * Its counterpart for the sink, once that has read its frame: consumes the frames that directly follow, while they have the
     * same sender and this kind, urgent or not, and fit the room. Returns their number in the upper half, and their bytes in
     * the lower. It may always decline.
     */
    default long tryTakePieces(int kind, Object base, long offset, int room) {
        return 0;
    }

    /** Whether {@link #linger} may be called now. */
    default boolean canLinger() {
        return false;
    }

    /**
     * Without the lock, for a thread that waits: returns once a poll may find work, the shared long at {@code watched} is not
     * {@code seen}, or the time is up. It spins at first, and then yields its core.
     *
     * @param watched an address, or 0
     * @return whether its last yield let another thread run
     */
    default boolean linger(long watched, long seen, int spinNanos, int nanos) {
        throw new UnsupportedOperationException();
    }

    /** How large messages move between this rank and the peer without frames, if they can. */
    @Nullable
    BulkMover bulk(int peer);

    /** Whether it runs on an RDMA device, and not over sockets. */
    default boolean usesRdma() {
        return false;
    }

    /** Null unless the network can write to and read a peer's memory, as libfabric can. It never changes, and so needs no lock. */
    default @Nullable RemoteMemory remoteMemory() {
        return null;
    }

    /**
     * Says what should end a {@link #block}, present or future, from now on. Once that has happened, the engine calls
     * this again. It also does so after any send or poll, unless the interest stays {@code NONE} or {@code POLLING}.
     *
     * @return false if such work is there already, so that the caller must poll instead
     */
    boolean watch(Interest interest);

    /** Without the lock, on one helper thread: sleeps until what is watched happens, a wake, or the time-out. */
    void block(long nanos);

    /** From any thread: ends the present {@link #block}, or else the next. */
    void wake();

    /** Whether the peer has left the job in good order. All that it sent can be polled, and it takes no more frames. */
    boolean hasLeft(int peer);

    /**
     * Whether {@link #hasLeft} comes true even if the two ranks have never dealt with each other. It is the same for both.
     * If not, turning to a peer that has finished ends in its loss, so only the program's own calls may risk that.
     */
    default boolean alwaysSeesLeaving(int peer) {
        return true;
    }

    /**
     * Looks for peers that have died or are cut off, and shows that this rank lives. It is called several times a
     * second, counts as a send, and may report a loss to the sink.
     *
     * @param awaited the peers across the network on which a thread is blocked, even if they have never sent a frame
     */
    default void checkPeers(BitSet awaited) {}

    /**
     * Leaves the job. The engine sends nothing more, and calls this between polls until it returns true: then all that
     * was sent will arrive, even if the process exits. It may wait for peers to poll, but not for them to leave.
     */
    boolean leave();

    /**
     * The peer is lost, or with {@link #ALL_PEERS} this rank has failed, so the program gets its buffers back. Once this
     * returns, nothing writes to the address of any such {@link BulkMover#pull}. It
     * alone may wait, for a write that is under way. It may be called from within the sink.
     */
    default void revokePulls(int peer) {}

    /** All survivors have given the peer up. If it still runs on this host, it is told so. */
    default void exclude(int peer) {}

    /** Reports this rank's own death to the sink if a peer has excluded it. It may be called from within the sink. */
    default void checkExclusion() {}

    /** Adds this transport's counters, such as {@code shm.frames.sent}. */
    void addCounters(Map<String, Long> counters);

    /** Frees everything. No thread is in {@link #block}. */
    void close();
}
