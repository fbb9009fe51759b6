package io.jmpi.fabric;

import io.jmpi.MpiException;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Takes back what a peer holds once it is lost or has left, so that it costs the living ones nothing. */
final class Retirement {
    private final Wire wire;
    private final Clock clock;
    private final Peers peers;
    private final Inbox inbox;
    private final Outbox outbox;
    private final long timeoutNanos;

    Retirement(Wire wire, Clock clock, Peers peers, Inbox inbox, Outbox outbox, long timeoutSeconds) {
        this.wire = wire;
        this.clock = clock;
        this.peers = peers;
        this.inbox = inbox;
        this.outbox = outbox;
        timeoutNanos = TimeUnit.SECONDS.toNanos(timeoutSeconds);
    }

    /** Retires those that are due, and takes all retired ones off the list of known peers. */
    void sweep() {
        List<Peer> known = peers.known();
        for (Peer peer : known) {
            retireIfDue(peer);
        }
        int kept = 0;
        for (int i = 0; i < known.size(); i++) {
            if (!known.get(i).retired) {
                known.set(kept++, known.get(i));
            }
        }
        while (known.size() > kept) {
            known.removeLast();
        }
    }

    void retireIfDue(Peer peer) {
        if (peer.retired || !(peer.left ? needsNoAnswer(peer) : peers.isWrittenOff(peer))) {
            return;
        }
        peer.retired = true;
        peer.shutOut = !peer.left; // one that has left may still ask again for the answer to its goodbye
        boolean mayHoldReceive = !wire.release(peer.rank) && !peer.left && peer.hasAnswered();
        inbox.dropEarly(peer);
        outbox.abandon(peer);
        if (!peers.areAllLost()) {
            replaceBuffers(mayHoldReceive);
        }
    }

    private boolean needsNoAnswer(Peer peer) {
        long now = clock.nanos();
        return Leaving.isPastGrace(peer, now)
                && (peer.lostBecause != null || outbox.hasDeliveredGoodbye(peer) || now - peer.leftAt > timeoutNanos);
    }

    /** libfabric cannot cancel a send, and over a cut network it ends neither that nor a receive that has begun. */
    private void replaceBuffers(boolean alsoReceive) {
        String refusal = "";
        try {
            outbox.replenish();
            if (alsoReceive) {
                inbox.addSpare();
            }
        } catch (MpiException e) {
            refusal = " (" + e.getMessage() + ")";
        }
        if (outbox.isExhausted()) {
            peers.loseAll("sends to lost peers hold this rank's buffers, and it gets no more" + refusal
                    + ". jmpi's own TCP has no such limit: set " + FabricSettings.PROVIDER.variable() + "=none");
        }
    }
}
