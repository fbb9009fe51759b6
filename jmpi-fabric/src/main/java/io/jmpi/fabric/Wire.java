package io.jmpi.fabric;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * A network as {@link FabricTransport} needs it: whole packets between endpoints, and reads of registered memory. Receives
 * are filled in the order of their posting, but may complete in another. A broken connection may lose packets in silence.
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

    /** Lets peers read the memory, or else lets {@link #read} write to it. Null if the network refuses. */
    @Nullable
    Registration register(long address, long bytes, boolean forPeers);

    /** Whether the memory that a read writes to must be registered. */
    boolean registersLocalBuffers();

    long largestReadBytes();

    long read(
            Operation operation,
            long address,
            long bytes,
            @Nullable Registration local,
            long peer,
            long from,
            long key);

    /** Ends all operations with no completion, while a read is in flight. From then on, all posts get {@link #AGAIN}. */
    void stopDuringRead();

    /** Ends all operations and registrations, and frees everything. */
    void close();

    /** Registered memory. */
    interface Registration {
        /** With the key, how a peer names its start. */
        long remoteAddress();

        long key();

        /** A later read of it fails. It may be called again. */
        void close();
    }
}
