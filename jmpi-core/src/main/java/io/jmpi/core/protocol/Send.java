package io.jmpi.core.protocol;

import io.jmpi.core.transport.BulkMover;
import io.jmpi.spi.Failure;
import org.jspecify.annotations.Nullable;

/** The sending end of a message. {@link Outbound} moves it along. */
public final class Send extends Transfer {
    /** Whether it completes only once it is matched. */
    public boolean synchronous;

    /** Whether its receive is known to be posted, so that it needs no credit. */
    public boolean ready;

    /** Whether it waits for its receive, though it need not, because the program is being checked. */
    public boolean unbuffered;

    /** Whether its receiver must hear of it even while that computes. */
    public boolean urgent;

    /** Whether its receiver need not hear of it before its next call, even if it is announced. */
    public boolean patient;

    boolean cancelRequested;

    /** Not null while the receiver may read the buffer. */
    BulkMover.@Nullable Exposure exposure;

    // The links of SendQueue.
    @Nullable
    Send ahead;

    @Nullable
    Send behind;

    public Send(MessageSpace space, String name) {
        super(space, name);
    }

    public void address(int dest, int tag, boolean collective) {
        member = dest;
        peer = space.peerOrSpecial(dest);
        envelope = space.envelopeFor(dest, tag, collective);
    }

    @Override
    public void begin() {
        reset();
        position = 0;
        cancelRequested = false;
        space.protocol.outbound.post(this);
    }

    @Override
    public Send outgoing() {
        return this;
    }

    @Override
    public void withdraw() {
        space.protocol.outbound.withdraw(this);
    }

    /** Whether its receiver has been asked to give it back. */
    public boolean isBeingCancelled() {
        return cancelRequested;
    }

    @Override
    public void giveUp(Failure why) {
        space.protocol.outbound.giveUp(this, why);
    }

    void endExposure() {
        if (exposure != null) {
            exposure.close();
            exposure = null;
        }
        releaseLease();
    }
}
