package io.jmpi.core.protocol;

import io.jmpi.ErrorClass;
import io.jmpi.spi.Failure;

/** Receives the message that a probe claimed. */
public final class ClaimedReceive extends Receive {
    private final Probe claim;

    public ClaimedReceive(Probe claim) {
        super(claim.space, "recv");
        this.claim = claim;
        address(claim.status().source(), claim.status().tag(), false);
    }

    @Override
    public void begin() {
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
                space.protocol.inbound.claims.remove(claim);
            }
            space.protocol.inbound.deliver(arrival, this);
        }
    }
}
