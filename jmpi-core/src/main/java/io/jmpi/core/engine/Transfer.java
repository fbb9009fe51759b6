package io.jmpi.core.engine;

import io.jmpi.core.memory.Addresses;
import io.jmpi.core.memory.Memory;
import org.jspecify.annotations.Nullable;

/** One end of one message. */
abstract class Transfer extends Operation {
    Object base = Memory.NOTHING;
    long offset;
    long bytes;
    /** See {@link Frames}. A receive has the one that it expects. */
    long signature;

    /** The other side, as a rank of the communicator and of the world. Negative for ANY_SOURCE and PROC_NULL. */
    int member;

    int peer;
    long envelope;

    /** How many of the message's bytes have gone by in frames. */
    long position;

    Addresses.@Nullable Lease lease;

    /** Set if jmpi, not the program, has asked to withdraw the transfer. */
    @Nullable
    Failure failureIfWithdrawn;

    /** Whether a reusable transfer is in use. */
    boolean borrowed;

    // The links of KeyedQueues. An entry is in one at most.
    long key;

    @Nullable
    Transfer nextKey;

    @Nullable
    Transfer next;

    @Nullable
    Transfer previous;

    Transfer(Context context, String name) {
        super(context, name);
    }

    final void setBuffer(Object newBase, long newOffset, long newBytes, long newSignature) {
        failureIfWithdrawn = null;
        base = newBase;
        offset = newOffset;
        bytes = newBytes;
        signature = newSignature;
    }

    @Override
    final int awaitedPeer() {
        return peer;
    }

    /** So that a reused transfer does not keep the program's array alive. Storing null needs no write barrier. */
    @SuppressWarnings("NullAway") // setBuffer comes before any further use
    final void forgetBuffer() {
        base = null;
    }

    /** A collective cannot be cancelled, so it must not take a part that the session withdrew for a finished one. */
    final void failIfWithdrawnByClose() {
        if (borrowed) {
            failureIfWithdrawn = Failure.sessionClosed();
        }
    }

    final void markWithdrawn() {
        cancelled = failureIfWithdrawn == null;
        if (failureIfWithdrawn != null) {
            fail(failureIfWithdrawn);
        }
    }

    final void releaseLease() {
        if (lease != null) {
            lease.release();
            lease = null;
        }
    }
}
