package io.jmpi.core.engine;

import io.jmpi.ErrorClass;

/** Receives the message that a probe claimed. */
final class ClaimedReceive extends Receive {
    private final Probe claim;

    ClaimedReceive(Probe claim) {
        super(claim.context, "recv");
        this.claim = claim;
        address(claim.status().source(), claim.status().tag(), false);
    }

    @Override
    void begin() {
        if (!claim.markReceived()) {
            throw exception(new Failure(ErrorClass.REQUEST, member, "the message has been received already"));
        }
        clear();
        Arrival arrival = claim.claimed;
        claim.claimed = null;
        if (arrival == null) {
            failure = claim.failure;
            complete();
        } else {
            if (arrival.announced) {
                context.engine.inbound.claims.remove(claim);
            }
            context.engine.inbound.deliver(arrival, this);
        }
    }
}
