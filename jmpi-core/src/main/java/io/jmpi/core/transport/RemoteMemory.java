package io.jmpi.core.transport;

import org.jspecify.annotations.Nullable;

/**
 * What a network with RDMA offers beyond messages: memory that stays registered, and writes to and reads from a peer's
 * memory that need no call of the peer's. Called under the engine's lock, but for {@link #isDevice} and {@link #canShare}.
 */
public interface RemoteMemory {
    /** A shorter block is not worth a registration of its own. */
    long LEAST_BLOCK_BYTES = 16 << 10;

    /** Whether a device serves an access. If not, the target's processor does, as for a message. */
    boolean isDevice();

    /** Says that a block of native memory lasts until {@link #forget}, so that it need be registered only once. */
    void adopt(long address, long bytes);

    /** The block is about to be freed, unless a transfer still uses it. No later one gets its registration. */
    void forget(long address);

    /** If not, {@link #share} is in vain on all ranks. */
    boolean canShare();

    /** Lets peers write to and read native memory. Returns null if that is not possible. */
    @Nullable
    Share share(long address, long bytes);

    /** The way to the peer's share with this id. There may be only one at a time. */
    Link link(int peer, long shareId);

    /** Whether an access may use the address of its buffer. If not, its data is copied, so that it can end at any time. */
    boolean takesAddresses();

    /** Memory that peers may access. It must stay valid until {@link #close}, or until the transport has closed. */
    interface Share {
        /** Positive, and never used again by this rank. */
        long id();

        /**
         * Asks the peers that have used it to stop. An access that came after the close would break their connections.
         *
         * @param done run during a poll, once each of them has stopped or is lost
         */
        void recall(Runnable done);

        /** Once no peer has an access under way, or will start one. */
        void close();
    }

    /** One origin's accesses to one share. They take effect in any order. */
    interface Link {
        /** Returns false, having done nothing, if the access must go another way. */
        boolean start(Access access);

        /** Cuts off its accesses. Those that are moving to or from an address must end first. */
        void close();
    }

    /**
     * One put or get, of at least a byte.
     *
     * @param address of the buffer's first byte, and valid until the end; or 0, and then the base is used as by {@link
     *     io.jmpi.core.memory.Memory}
     * @param position in the share, which must hold the whole range
     */
    record Access(boolean put, Object base, long offset, long address, long position, long bytes, Outcome outcome) {}

    /** Gets one call, during a poll, when the buffer is free again. It gets none if this rank fails. */
    interface Outcome {
        /** The data has arrived: that of a put is in the target's memory. */
        void onDone();

        /** The share was recalled, the link was closed, or the peer has left or has been given up. */
        void onCutOff();

        /** A copy to or from the base has failed. */
        void onBadBuffer(IllegalStateException cause);
    }
}
