package io.jmpi.core.protocol;

import io.jmpi.core.memory.Addresses;
import io.jmpi.core.memory.Memory;
import io.jmpi.spi.Failure;
import org.jspecify.annotations.Nullable;

/** One end of one message. */
public abstract class Transfer extends Operation {
    Object base = Memory.NOTHING;
    long offset;
    long bytes;

    /** See {@link Frames}. A receive has the one that it expects. */
    long signature;

    /** The other side, as a member and as a rank of the world. Negative for ANY_SOURCE and PROC_NULL. */
    int member;

    int peer;
    long envelope;

    /** How many of the message's bytes have gone by in frames. */
    long position;

    Addresses.@Nullable Lease lease;

    // The links of KeyedQueues. An entry is in one at most.
    long key;

    @Nullable
    Transfer nextKey;

    @Nullable
    Transfer next;

    @Nullable
    Transfer previous;

    /** Set if jmpi, not the program, has asked to withdraw the transfer. */
    private @Nullable Failure failureIfWithdrawn;

    private boolean essential;

    Transfer(MessageSpace space, String name) {
        super(space, name);
    }

    public final void setBuffer(Object newBase, long newOffset, long newBytes, long newSignature) {
        failureIfWithdrawn = null;
        base = newBase;
        offset = newOffset;
        bytes = newBytes;
        signature = newSignature;
    }

    /** So that a reused transfer does not keep the program's array alive. Storing null needs no write barrier. */
    @SuppressWarnings("NullAway") // setBuffer comes before any further use
    public final void forgetBuffer() {
        base = null;
    }

    /** Replaces the envelope that its address gave it. */
    public final void setEnvelope(long newEnvelope) {
        envelope = newEnvelope;
    }

    /** For a part of what cannot be cancelled: if the session withdraws it, it fails, and does not pass for finished. */
    public final void markEssential() {
        essential = true;
    }

    public final Object base() {
        return base;
    }

    public final long offset() {
        return offset;
    }

    /** Of the buffer, in bytes. */
    public final long length() {
        return bytes;
    }

    public final long signature() {
        return signature;
    }

    public final long envelope() {
        return envelope;
    }

    @Override
    public final int awaitedMember() {
        return member;
    }

    /** Whether another process or a device may touch the buffer. */
    public final boolean isLeased() {
        return lease != null;
    }

    /** Withdraws it, once, so that it fails and does not count as cancelled. */
    public final void withdrawWith(Failure why) {
        if (failureIfWithdrawn == null && !isOver()) {
            failureIfWithdrawn = why;
            withdraw();
        }
    }

    final void failIfWithdrawnByClose() {
        if (essential) {
            failureIfWithdrawn = Failure.sessionClosed();
        }
    }

    final void markWithdrawn() {
        cancelled = failureIfWithdrawn == null;
        fail(failureIfWithdrawn);
    }

    final void releaseLease() {
        if (lease != null) {
            lease.release();
            lease = null;
        }
    }
}
