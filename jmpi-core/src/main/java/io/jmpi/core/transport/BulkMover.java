package io.jmpi.core.transport;

import org.jspecify.annotations.Nullable;

/**
 * Moves a large message straight from the sender's memory to the receiver's. The protocol keeps both addresses valid
 * until the transfer is over, and carries the exposure's two numbers in its own frame. Called under the engine's lock.
 */
public interface BulkMover {
    /** Whether pinned heap arrays may be used. If not, addresses are those of native memory. */
    boolean takesHeap();

    /**
     * Lets the peer read the memory. Returns null if that is not possible now; the message then goes in frames.
     *
     * @param done called if the transport itself sees the end of the transfer: see {@link #tellsSender}
     */
    @Nullable
    Exposure expose(int peer, long address, long bytes, Completion done);

    /**
     * Starts to fetch the first bytes, at least one, of a peer's exposure. Returns false if that is not possible; the
     * message then goes in frames.
     */
    boolean pull(int peer, long remoteAddress, long key, long address, long bytes, Completion done);

    /** Whether the sender's completion is called. If not, the receiver sends a frame at the end. */
    boolean tellsSender();

    /** Memory that a peer may read. */
    interface Exposure {
        long remoteAddress();

        long key();

        /**
         * In place of {@link #close}: makes a pull fail unless it has read everything already, because the memory's content
         * may now change. The completion is not called. Returns false if a network may read on until it is closed, so that
         * the address must stay valid.
         */
        boolean revoke();

        /** Called once, when the transfer is over or will not happen. */
        void close();
    }

    /** Called once, during a poll, when neither side touches the memory any more. */
    interface Completion {
        /** The failure is null if the data arrived. */
        void onTransferred(@Nullable String failure);
    }
}
