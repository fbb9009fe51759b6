package io.jmpi.fabric;

import io.jmpi.core.settings.CoreSettings;
import java.util.List;
import java.util.concurrent.TimeUnit;

/**
 * Sends signs of life to the peers that get nothing else, and gives up those that fall silent or whose packets are
 * lost. Providers replace a broken connection and say nothing of what it lost, so a sign tells how many packets went
 * before it. A sign that cannot be sent is how a rank that only receives learns that its peer's process has gone.
 *
 * <p>A rank with many peers slows the {@link Peer#pace} of each, so that it neither sends nor gets more signs than one with few.
 */
final class Pulse {
    /** The time between signs while the last packets are not acknowledged, and after that. Each wakes the peer. */
    private static final long QUICK_BEAT_NANOS = 200_000_000;

    private static final long RESTING_BEAT_NANOS = 1_000_000_000;

    /**
     * A packet that is merely slow needs only its sender to poll. So it counts as lost once it has been missed for
     * this long, and later packets of that sender have come before this many checks.
     */
    private static final long MISSING_NANOS = 500_000_000;

    private static final int TIMES_OVERTAKEN = 3;

    /** A connection that is merely new is up by then, so a job's first exchange does not flood the launcher. */
    private static final long ASKING_NANOS = 300_000_000;

    /** With more peers than this the beat slows, so that an idle rank's work stays the same. */
    private static final int PEERS_PER_BEAT = 8;

    /** A rank at rest sends about this many signs a second at most, and gets as many. A check sends more only to peers that would soon give it up. */
    static final int MOST_SIGNS = 64;

    /** To the launcher, in one check. */
    private static final int MOST_QUESTIONS = 16;

    private static final int SLOWEST_PACE = 15;

    /** A peer is not given up for its silence before this many of its beats have passed. */
    private static final int BEATS_OF_PATIENCE = 4;

    /** A longer gap between checks is a pause of this rank, and is not held against its peers. */
    private static final long LONGEST_GAP_NANOS = 500_000_000;

    private final Peers peers;
    private final Inbox inbox;
    private final Outbox outbox;
    private final long timeoutNanos;
    private final Clock clock;
    private long lastCheck;

    /** The place among the known peers of the first that a check had no sign left for. */
    private int firstInTurn;

    Pulse(Peers peers, Inbox inbox, Outbox outbox, Clock clock, long timeoutSeconds) {
        this.clock = clock;
        lastCheck = clock.nanos();
        this.inbox = inbox;
        this.peers = peers;
        this.outbox = outbox;
        timeoutNanos = TimeUnit.SECONDS.toNanos(timeoutSeconds);
    }

    void check() {
        long now = clock.nanos();
        long gap = Math.min(now - lastCheck, LONGEST_GAP_NANOS);
        lastCheck = now;
        int living = peers.countTakingFrames();
        List<Peer> known = peers.known();
        int start = firstInTurn;
        int signs = 0;
        int questions = 0;
        for (int i = 0; i < known.size(); i++) {
            int place = (start + i) % known.size();
            Peer peer = known.get(place);
            peers.consultWire(peer);
            if (isDueQuestion(peer, gap) && questions++ < MOST_QUESTIONS) {
                peer.unsureNanos = 0;
                peers.askWhetherFinished(peer);
            }
            if (peer.takesFrames()
                    && isAlive(peer, gap)
                    && isDueSign(peer, living)
                    && (signs < MOST_SIGNS || peer.neglectedNanos >= patienceAt(peer.pace) / 2)
                    && trySign(peer, living)
                    && ++signs == MOST_SIGNS) {
                firstInTurn = place + 1;
            }
        }
    }

    /** Whether to ask the launcher if it has finished. The longer that it is silent, the rarer that is. */
    private static boolean isDueQuestion(Peer peer, long gap) {
        boolean unsure = !peer.left && (peer.refused || !peer.hasAnswered() || peer.lostBecause != null);
        peer.unsureNanos = unsure ? peer.unsureNanos + gap : 0;
        return peer.unsureNanos >= Math.max(ASKING_NANOS, peer.silentNanos / 2) && peer.finishQuestions == 0;
    }

    /** Counts the time that has passed, and gives the peer up if that is due. */
    private boolean isAlive(Peer peer, long gap) {
        boolean lossy = hasLostPacket(peer, gap);
        peer.silentNanos = peer.heardFrom ? 0 : peer.silentNanos + gap;
        peer.heardBefore |= peer.heardFrom;
        peer.heardFrom = false;
        peer.neglectedNanos = peer.sendSequence == peer.checkedSequence ? peer.neglectedNanos + gap : 0;
        peer.checkedSequence = peer.sendSequence;
        long patience = patienceAt(peer.pace);
        if (lossy) {
            peers.loseConnection(peer, "data was lost with it");
        } else if (peer.silentNanos > patience) {
            peers.loseContact(
                    peer,
                    "no answer for " + TimeUnit.NANOSECONDS.toSeconds(patience) + " s ("
                            + CoreSettings.PEER_TIMEOUT.name() + ")");
        }
        return peer.takesFrames();
    }

    private long patienceAt(int pace) {
        return pace == 0 ? timeoutNanos : Math.max(timeoutNanos, BEATS_OF_PATIENCE * (RESTING_BEAT_NANOS << pace));
    }

    private boolean isDueSign(Peer peer, int living) {
        long slowing = Math.ceilDiv(living, PEERS_PER_BEAT);
        long beat = peer.isSettled()
                ? RESTING_BEAT_NANOS * Math.max(slowing, 1L << peer.pace)
                : Math.min(RESTING_BEAT_NANOS, slowing * QUICK_BEAT_NANOS);
        // Signs pile up at a peer that is paused, so it gets ever fewer.
        long wait = Math.max(beat, peer.silentNanos / 4);
        return peer.neglectedNanos >= Math.min(wait, patienceAt(peer.pace) / BEATS_OF_PATIENCE);
    }

    /** The sign tells of a slower pace. It may be lost, so the next is still in time for the peer's present patience. */
    private boolean trySign(Peer peer, int living) {
        int told = peer.pace;
        long longestBeat = patienceAt(told) / 2;
        while (peer.pace < SLOWEST_PACE
                && living > MOST_SIGNS << peer.pace
                && patienceAt(peer.pace + 1) / BEATS_OF_PATIENCE <= longestBeat) {
            peer.pace++;
        }
        outbox.signOfLife(peer);
        boolean sent = peer.neglectedNanos == 0;
        peer.pace = sent ? peer.pace : told;
        return sent;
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
