package io.jmpi.fabric;

import org.jspecify.annotations.Nullable;

/** A wire that can also read a peer's registered memory. */
interface RmaWire extends Wire {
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

    /** Registered memory. Closing the wire ends all registrations. */
    interface Registration {
        /** With the key, how a peer names its start. */
        long remoteAddress();

        long key();

        /** A later read of it fails. It may be called again. */
        void close();
    }
}
