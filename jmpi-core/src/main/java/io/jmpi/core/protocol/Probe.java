package io.jmpi.core.protocol;

import io.jmpi.Comm;
import io.jmpi.Status;
import io.jmpi.spi.Failure;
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

    public Probe(MessageSpace space, String name, int source, int tag, boolean claims) {
        super(space, name);
        member = source;
        peer = space.peerOrSpecial(source);
        envelope = Envelopes.of(space.id, tag, false);
        this.claims = claims;
    }

    public long envelope() {
        return envelope;
    }

    @Override
    public void begin() {
        if (!look()) {
            space.protocol.inbound.probes.add(this);
        }
    }

    /** Completes the probe if its message is there, or cannot come. */
    public boolean look() {
        if (peer == Comm.PROC_NULL) {
            complete();
            return true;
        }
        Damage damage = space.protocol.damage;
        if (damage.count != 0 && endIf(damage.barring(this))) {
            return true;
        }
        Arrival arrival = space.protocol.matcher.findArrival(envelope, peer);
        if (arrival == null) {
            return damage.count != 0 && endIf(damage.barringWait(this));
        }
        if (claims) {
            space.protocol.matcher.remove(arrival);
        }
        found(arrival);
        return true;
    }

    void found(Arrival arrival) {
        status = arrival.describe(space);
        claimed = claims ? arrival : null;
        if (claims && arrival.announced) {
            space.protocol.inbound.claims.add(this);
        }
        complete();
    }

    @Override
    public int awaitedMember() {
        return member;
    }

    @Override
    public void giveUp(Failure why) {
        if (space.protocol.inbound.probes.remove(this)) {
            fail(why);
            complete();
        }
    }

    /** True only the first time. */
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
