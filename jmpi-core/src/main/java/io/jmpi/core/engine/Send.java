package io.jmpi.core.engine;

import io.jmpi.ErrorClass;
import io.jmpi.core.schedule.Step;
import io.jmpi.core.transport.BulkMover;
import org.jspecify.annotations.Nullable;

/** The sending end of a message. {@link Outbound} moves it along. */
final class Send extends Transfer implements BulkMover.Completion {
    Step.Protocol protocol = Step.Protocol.STANDARD;
    boolean cancelRequested;
    /** Whether the checks make it wait for its receive, though it need not. */
    boolean unbuffered;

    /** Not null while the receiver may read the buffer. */
    BulkMover.@Nullable Exposure exposure;

    // The links of SendQueue.
    @Nullable
    Send ahead;

    @Nullable
    Send behind;

    Send(Context context, String name) {
        super(context, name);
    }

    void address(int dest, int tag, boolean collective) {
        member = dest;
        peer = context.peerOrSpecial(dest);
        envelope = context.envelopeFor(dest, tag, collective);
    }

    @Override
    void begin() {
        unbuffered = false;
        reset();
        position = 0;
        cancelRequested = false;
        context.engine.outbound.post(this);
    }

    @Override
    Send outgoing() {
        return this;
    }

    @Override
    void withdraw() {
        context.engine.outbound.withdraw(this);
    }

    @Override
    void giveUp(Failure why) {
        context.engine.outbound.giveUp(this, why);
    }

    @Override
    public void onTransferred(@Nullable String problem) {
        if (problem != null) {
            fail(new Failure(ErrorClass.OTHER, member, problem));
        }
        context.engine.outbound.finishAnnounced(this);
    }

    void endExposure() {
        if (exposure != null) {
            exposure.close();
            exposure = null;
        }
        releaseLease();
    }
}
