package io.jmpi.fabric;

import org.jspecify.annotations.Nullable;

/** A wire that can also read a peer's registered memory. */
interface RmaWire extends Wire {
    /** If not, nothing else of this interface is used. */
    default boolean offersReads() {
        return true;
    }

    /** Whether packets and requests can pass between the parts of one long read. */
    default boolean interleavesReads() {
        return false;
    }

    /** Ends the reads from a peer that is lost, if it can. */
    default void cancelReads(long peer) {}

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

    /** Ends the reads that are in flight, and perhaps all other operations too, with or without a completion. */
    void stopDuringRead();

    /** Registered memory. Closing the wire ends all registrations. */
    interface Registration {
        /** With the key, how a peer names its start. */
        long remoteAddress();

        long key();

        /** A later read of it fails. It may be called again. */
        void close();

        /** Whether a read that is under way ends with the close too. */
        default boolean closesAtOnce() {
            return false;
        }

        /** In place of {@link #close}, while a peer may still use the key. Returns whether it surely cannot any more. */
        default boolean revoke() {
            close();
            return closesAtOnce();
        }

        /** What a local operation on the memory gives the provider. */
        default long descriptor() {
            return 0;
        }
    }
}
