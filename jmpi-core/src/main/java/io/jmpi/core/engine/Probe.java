package io.jmpi.core.engine;

import io.jmpi.Comm;
import io.jmpi.Status;
import org.jspecify.annotations.Nullable;

/** Looks for a message, and takes it out of matching if it {@code claims}. */
public final class Probe extends Operation {
    final int member;
    final int peer;
    final long envelope;
    final boolean claims;

    /** What was claimed and is not yet received. */
    @Nullable
    Arrival claimed;

    private Status status = MessageStatus.NOBODY;
    private boolean received;

    public Probe(Context context, String name, int source, int tag, boolean claims) {
        super(context, name);
        member = source;
        peer = context.peerOrSpecial(source);
        envelope = context.ownEnvelope(tag, false);
        this.claims = claims;
    }

    public Context context() {
        return context;
    }

    @Override
    void begin() {
        if (!look()) {
            context.engine.inbound.probes.add(this);
        }
    }

    /** Completes the probe if its message is there. */
    boolean look() {
        if (peer == Comm.PROC_NULL) {
            complete();
            return true;
        }
        Arrival arrival = context.engine.matcher.findArrival(envelope, peer);
        if (arrival == null) {
            return false;
        }
        if (claims) {
            context.engine.matcher.remove(arrival);
        }
        found(arrival);
        return true;
    }

    void found(Arrival arrival) {
        status = arrival.describe(context);
        claimed = claims ? arrival : null;
        if (claims && arrival.announced) {
            context.engine.inbound.claims.add(this);
        }
        complete();
    }

    @Override
    int awaitedPeer() {
        return peer;
    }

    @Override
    void giveUp(Failure why) {
        if (context.engine.inbound.probes.remove(this)) {
            fail(why);
            complete();
        }
    }

    /** Under the lock. True only the first time. */
    boolean markReceived() {
        boolean first = !received;
        received = true;
        return first;
    }

    @Override
    public Status status() {
        return status;
    }
}
