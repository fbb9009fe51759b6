package io.jmpi.fabric;

import java.util.concurrent.TimeUnit;

/**
 * This rank's way out of the job. Each side of an exchange says goodbye after its last frame. The peer's goodbye shows
 * that it has consumed all that it ever will, and that nothing more is coming: a socket closed with unread data would
 * discard its unsent data too.
 *
 * <p>The other ranks may yet turn to this one, and must not take it for dead. jmpiexec tells them when they ask. Under
 * another launcher they too get a goodbye; in a large job, only the two ranks next to this one do. A bridge tells
 * all whom it was introduced to, and so does a provider that cannot bear a peer that has gone.
 */
final class Leaving {
    /** A peer that has said goodbye may exit before it acknowledges ours, and not every provider reports that. */
    private static final long GRACE_NANOS = TimeUnit.SECONDS.toNanos(1);

    /** The largest jobs in which a rank connects to all just to say goodbye. On a device, each connection locks memory. */
    private static final int ALL_TOLD_ON_SOCKETS = 256;

    private static final int ALL_TOLD_ON_DEVICES = 16;

    /** The wait for a peer with which no frame was exchanged: a few polls of a rank with {@code jmpi.progress=none}. */
    private static final long COURTESY_SECONDS = 15;

    private static final long CHECK_NANOS = TimeUnit.MILLISECONDS.toNanos(50);

    private final Peers peers;
    private final Outbox outbox;
    private final Clock clock;
    private final boolean mustTellAll;
    private final boolean mayTellAll;
    private final long connectSeconds;
    private boolean begun;
    private boolean ended;
    private long begunAt;
    private long lastCheck;

    Leaving(Peers peers, Outbox outbox, Clock clock, String provider, long connectSeconds) {
        this.clock = clock;
        this.peers = peers;
        this.outbox = outbox;
        this.connectSeconds = connectSeconds;
        mustTellAll = Offer.abortsAtAbsentPeer(provider);
        mayTellAll = mustTellAll
                || peers.directory.owesAllAGoodbye()
                || peers.size() <= (Offer.runsOnSockets(provider) ? ALL_TOLD_ON_SOCKETS : ALL_TOLD_ON_DEVICES);
    }

    /** Whether a peer that has left last asked for an answer too long ago to be still waiting for it. */
    static boolean isPastGrace(Peer peer, long now) {
        return now - peer.leftAt > GRACE_NANOS;
    }

    /** Whether the rank learns of this one's leaving without having dealt with it. */
    boolean alwaysReaches(int rank) {
        return mayTellAll || peers.directory.tellsOfFinish || Math.abs(rank - peers.ownRank()) == 1;
    }

    boolean hasBegun() {
        return begun;
    }

    /** Whether it is time to check the pulse, which repeats a lost goodbye and asks after a peer that takes none. */
    boolean isCheckDue() {
        long now = clock.nanos();
        if (!begun || now - lastCheck < CHECK_NANOS) {
            return false;
        }
        lastCheck = now;
        return true;
    }

    /** Returns true once the endpoint may be closed. */
    boolean advance() {
        if (!begun) {
            begun = true;
            peers.beginLeaving();
            for (int step = 1; step < peers.size() && (mustTellAll || !peers.directory.tellsOfFinish); step++) {
                int rank = (peers.ownRank() + step) % peers.size();
                if (alwaysReaches(rank) && peers.directory.lists(rank)) {
                    peers.get(rank); // from now on it is known
                }
            }
            begunAt = clock.nanos();
            lastCheck = begunAt;
        }
        long seconds = TimeUnit.NANOSECONDS.toSeconds(clock.nanos() - begunAt);
        boolean done = true;
        for (Peer peer : peers.known()) {
            peer.goodbyeDue = true;
            outbox.post(peer);
            if (peer.left) {
                done &= peer.lostBecause != null
                        || outbox.hasDeliveredGoodbye(peer)
                        || isPastGrace(peer, clock.nanos());
                continue;
            }
            if (peer.hasFrames ? !peer.hasAnswered() && seconds >= connectSeconds : seconds >= COURTESY_SECONDS) {
                peers.loseContact(peer, "no answer in " + seconds + " s; it has finished, or cannot be reached");
            }
            done &= peer.lostBecause != null;
        }
        done &= !peers.hasLosses();
        if (done && !ended) {
            ended = true;
            peers.directory.publishFinish();
        }
        return done && !peers.directory.busy;
    }
}
