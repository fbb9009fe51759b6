package io.jmpi.fabric;

import java.lang.foreign.MemorySegment;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A network as {@link FabricTransport} needs it: whole packets between endpoints. A peer's packets take receives in
 * the order of their sending, but may complete in another. A broken connection may lose packets in silence.
 *
 * <p>The calls that post return zero, {@link #AGAIN} or another negative error number. An operation that was posted ends
 * once, during {@link #progress}. All calls are made under the engine's lock, and none waits.
 */
interface Wire {
    /** Not now: there is no room, or no connection yet. It is Linux's {@code -EAGAIN}. */
    long AGAIN = -11;

    long NO_ADDRESS = -1;

    /** What a peer needs to reach this endpoint. */
    Card card();

    /** The longest packet: a multiple of 8, and at least 128. */
    int packetBytes();

    /** The longest packet that {@link #inject} takes. */
    long injectBytes();

    /** Whether memory may be touched through the JNI library. */
    boolean usesLibrary();

    /** Native memory for the buffers of operations, aligned to 8, which lasts until {@link #close}. */
    MemorySegment allocatePackets(long bytes);

    /** Called once for each operation, before it is first posted. */
    void enrol(Operation operation);

    /** The address for the name on a peer's card, or {@link #NO_ADDRESS}. */
    long addressOf(byte[] name);

    /** Sends the start of the operation's buffer. */
    long send(Operation operation, int bytes, long peer);

    /** The same with no completion: the buffer is free on return. */
    long inject(Operation operation, int bytes, long peer);

    /** Offers the operation's buffer for a packet from anyone. */
    long receive(Operation operation);

    /** Tells the operations that have ended, and returns how many. It looks at most this often for the first. */
    int progress(int attempts);

    /** Words for a call's error number, which may have either sign. */
    String describe(long error, String call);

    /** Whether it has work that neither ends an operation by itself nor counts as traffic, and so needs {@link #progress}. */
    default boolean needsPolling() {
        return false;
    }

    /** Does its own upkeep. It is called several times a second. */
    default void tend() {}

    /** Zero, or the error that a send to the peer would meet. */
    default long errorOf(long peer) {
        return 0;
    }

    /** Nothing that was sent to the peer need arrive any more, so no connection need be made for that. */
    default void stopConnecting(long peer) {}

    /** The peer's goodbye has arrived, and this rank's has been posted. The wire may drop whatever is sent after it. */
    default void endExchange(long peer) {}

    /** False while the peer may still need this endpoint to get that goodbye. */
    default boolean hasEndedExchange(long peer) {
        return true;
    }

    /**
     * Ends all dealings with the peer for good, and frees what it held. It goes by its rank, since its address may be unknown.
     *
     * @return false if a receive may stay taken for ever by a packet of which only a part has come
     */
    default boolean release(int rank) {
        return false;
    }

    /** Why this endpoint last failed to make or take a connection, if the cause was its own. */
    default @Nullable String ownTrouble() {
        return null;
    }

    /** The value of {@code jmpi.transport} that stands for it, with which the names of counters start. */
    default String transportName() {
        return "fabric";
    }

    default void addCounters(Map<String, Long> counters) {}

    /** Ends all operations, and frees everything. */
    void close();
}
