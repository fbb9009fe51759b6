package io.jmpi.fabric;

import io.jmpi.core.settings.CoreSettings;
import java.util.concurrent.TimeUnit;

/**
 * Sends signs of life to the peers that get nothing else, and gives up those that fall silent or whose packets are
 * lost. Providers replace a broken connection and say nothing of what it lost, so a sign tells how many packets went
 * before it. A sign that cannot be sent is how a rank that only receives learns that its peer's process has gone.
 */
final class Pulse {
    /** The time between signs while the last packets are not acknowledged, and after that. Each wakes the peer. */
    private static final long QUICK_BEAT_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

    private static final long RESTING_BEAT_NANOS = TimeUnit.SECONDS.toNanos(1);

    /**
     * A packet that is merely slow needs only its sender to poll. So it counts as lost once it has been missed for
     * this long, and later packets of that sender have come before this many checks.
     */
    private static final long MISSING_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    private static final int TIMES_OVERTAKEN = 3;

    /** A connection that is merely new is up by then, so a job's first exchange does not flood the launcher. */
    private static final long ASKING_NANOS = TimeUnit.MILLISECONDS.toNanos(300);

    /** With more peers than this the beat slows, so that an idle rank's work stays the same. */
    private static final int PEERS_PER_BEAT = 8;

    /** A longer gap between checks is a pause of this rank, and is not held against its peers. */
    private static final long LONGEST_GAP_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    private final Peers peers;
    private final Inbox inbox;
    private final Outbox outbox;
    private final long timeoutSeconds;
    private final Clock clock;
    private long lastCheck;

    Pulse(Peers peers, Inbox inbox, Outbox outbox, Clock clock, long timeoutSeconds) {
        this.clock = clock;
        lastCheck = clock.nanos();
        this.inbox = inbox;
        this.peers = peers;
        this.outbox = outbox;
        this.timeoutSeconds = timeoutSeconds;
    }

    void check() {
        long now = clock.nanos();
        long gap = Math.min(now - lastCheck, LONGEST_GAP_NANOS);
        lastCheck = now;
        long timeout = TimeUnit.SECONDS.toNanos(timeoutSeconds);
        int slowing = Math.ceilDiv(peers.countTakingFrames(), PEERS_PER_BEAT);
        for (Peer peer : peers.known()) {
            peers.consultWire(peer);
            boolean unsure = !peer.left && (peer.refused || !peer.hasAnswered() || peer.lostBecause != null);
            peer.unsureNanos = unsure ? peer.unsureNanos + gap : 0;
            if (peer.unsureNanos >= ASKING_NANOS && peer.finishQuestions == 0) {
                peer.unsureNanos = 0;
                peers.askWhetherFinished(peer);
            }
            if (!peer.takesFrames()) {
                continue;
            }
            boolean lossy = hasLostPacket(peer, gap);
            peer.silentNanos = peer.heardFrom ? 0 : peer.silentNanos + gap;
            peer.heardBefore |= peer.heardFrom;
            peer.heardFrom = false;
            peer.neglectedNanos = peer.sendSequence == peer.checkedSequence ? peer.neglectedNanos + gap : 0;
            peer.checkedSequence = peer.sendSequence;
            long beat = slowing * (peer.isSettled() ? RESTING_BEAT_NANOS : QUICK_BEAT_NANOS);
            if (lossy) {
                peers.loseConnection(peer, "data was lost with it");
            } else if (peer.silentNanos > timeout) {
                peers.loseContact(
                        peer, "no answer for " + timeoutSeconds + " s (" + CoreSettings.PEER_TIMEOUT.name() + ")");
            } else if (peer.neglectedNanos >= Math.min(timeout / 4, Math.max(beat, peer.silentNanos / 4))) {
                // Signs pile up at a peer that is paused, so it gets ever fewer.
                outbox.signOfLife(peer);
            }
        }
    }

    private boolean hasLostPacket(Peer peer, long gap) {
        boolean whole = peer.promised - peer.receiveSequence <= 0;
        if (whole) {
            peer.promised = peer.receiveSequence; // so that it never falls behind far enough to wrap
        }
        if (whole || peer.missing != peer.receiveSequence) {
            peer.missing = peer.receiveSequence;
            peer.missingNanos = 0;
            peer.overtaken = 0;
            return false;
        }
        peer.missingNanos += gap;
        peer.overtaken += peer.heardFrom || inbox.isClogged() ? 1 : 0;
        return peer.missingNanos >= MISSING_NANOS && peer.overtaken >= TIMES_OVERTAKEN;
    }
}
