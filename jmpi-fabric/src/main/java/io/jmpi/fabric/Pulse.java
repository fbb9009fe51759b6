package io.jmpi.fabric;

import io.jmpi.core.settings.CoreSettings;
import java.util.concurrent.TimeUnit;

/**
 * Sends signs of life to the peers that get nothing else, and gives up those that fall silent. A sign that cannot be
 * sent is also how a rank that only receives learns that its peer's process has gone.
 */
final class Pulse {
    private static final long BEAT_NANOS = TimeUnit.MILLISECONDS.toNanos(200);

    /** With more peers than this the beat slows, so that an idle rank's work stays the same. */
    private static final int PEERS_PER_BEAT = 8;

    /** A longer gap between checks is a pause of this rank, and is not held against its peers. */
    private static final long LONGEST_GAP_NANOS = TimeUnit.MILLISECONDS.toNanos(500);

    private final Peers peers;
    private final Outbox outbox;
    private final long timeoutSeconds;
    private long lastCheck = System.nanoTime();

    Pulse(Peers peers, Outbox outbox, long timeoutSeconds) {
        this.peers = peers;
        this.outbox = outbox;
        this.timeoutSeconds = timeoutSeconds;
    }

    void check() {
        long now = System.nanoTime();
        long gap = Math.min(now - lastCheck, LONGEST_GAP_NANOS);
        lastCheck = now;
        long timeout = TimeUnit.SECONDS.toNanos(timeoutSeconds);
        long beat = BEAT_NANOS * Math.ceilDiv(peers.known().size(), PEERS_PER_BEAT);
        for (Peer peer : peers.known()) {
            if (!peer.takesFrames()) {
                continue;
            }
            peer.silentNanos = peer.heardFrom ? 0 : peer.silentNanos + gap;
            peer.heardBefore |= peer.heardFrom;
            peer.heardFrom = false;
            peer.neglectedNanos = peer.sendSequence == peer.checkedSequence ? peer.neglectedNanos + gap : 0;
            peer.checkedSequence = peer.sendSequence;
            if (peer.silentNanos > timeout) {
                peers.loseContact(
                        peer, "no answer for " + timeoutSeconds + " s (" + CoreSettings.PEER_TIMEOUT.name() + ")");
            } else if (peer.neglectedNanos >= Math.min(timeout / 4, Math.max(beat, peer.silentNanos / 4))) {
                // Signs pile up at a peer that is paused, so it gets ever fewer.
                outbox.signOfLife(peer);
            }
        }
    }
}
