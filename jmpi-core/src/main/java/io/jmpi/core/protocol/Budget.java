package io.jmpi.core.protocol;

import java.util.ArrayDeque;

/**
 * Divides the bytes that a rank keeps of unexpected messages. A peer's <em>allowance</em> is the credit that it has while none of
 * its messages waits. If the budget gives every rank a full one, it is shared out evenly, for good. Otherwise a quarter is,
 * another quarter raises the allowances of the peers that use theirs, and the rest is for {@link Loans}.
 */
final class Budget {
    /** About two messages of the default eager limit. */
    static final long FULL_ALLOWANCE = 512 << 10;

    /** Credit for small messages then goes back once in about 32. */
    private static final long LEAST_RAISED = 32 << 10;

    private static final int MESSAGES_ALLOWED = 4;

    /** Where all peers are equally busy, credit would otherwise move round without end. */
    private static final int REFUSALS_PER_RECALL = 8;

    /** What each rank of the world starts with. */
    final long firstAllowance;

    /** What is free while no loan is open, at least. Zero if all is shared out. */
    final long leastForLoans;

    /** What a peer may borrow even if that leaves little for the others: its even share at least. */
    final long fairLoan;

    /** What is in no allowance and no loan. */
    long free;

    private final Protocol protocol;
    private final long mostForRaises;
    private long inRaises;
    private int refusals;

    /** The peers whose allowance is raised and not being recalled, in the order in which they are looked at. */
    private final ArrayDeque<Peer> raised = new ArrayDeque<>(0);

    Budget(Protocol protocol, long bytes, int ranks) {
        this.protocol = protocol;
        boolean even = bytes / ranks >= FULL_ALLOWANCE;
        firstAllowance = even ? bytes / ranks : bytes / 4 / ranks;
        mostForRaises = even ? 0 : bytes / 4;
        free = even ? 0 : bytes - firstAllowance * ranks;
        leastForLoans = free - mostForRaises;
        fairLoan = Math.clamp(leastForLoans / 4, Math.min(bytes / ranks, FULL_ALLOWANCE), FULL_ALLOWANCE);
    }

    /** Returns what the peer is owed, which is more than a batch since its last message, of this cost. */
    void settle(Peer peer, long cost) {
        if (peer.allowance < FULL_ALLOWANCE) {
            raise(peer, MESSAGES_ALLOWED * cost);
        }
        returnOwed(peer);
    }

    /** The peer has lacked this much credit for a message. */
    void onShortage(Peer peer, long cost) {
        if (peer.allowance < FULL_ALLOWANCE && raise(peer, Math.max(MESSAGES_ALLOWED * cost, 2 * peer.allowance))) {
            returnOwed(peer);
        }
    }

    private void returnOwed(Peer peer) {
        protocol.outbound.sendControl(peer, Frames.CREDIT, peer.creditOwed, 0);
        peer.creditOwed = 0;
    }

    /** Returns whether the peer is owed more now. */
    private boolean raise(Peer peer, long allowance) {
        long wanted = Math.clamp(allowance, LEAST_RAISED, FULL_ALLOWANCE) - peer.allowance;
        if (wanted <= 0 || peer.recalled || peer.gone) {
            return false;
        }
        long granted = Math.min(wanted, Math.min(free, mostForRaises - inRaises));
        if (granted > 0) {
            if (peer.allowance == firstAllowance) {
                raised.add(peer);
            }
            change(peer, granted);
            peer.creditOwed += granted;
        }
        if (granted < wanted && ++refusals % REFUSALS_PER_RECALL == 0) {
            recallIfIdle();
        }
        return granted > 0;
    }

    private void change(Peer peer, long bytes) {
        peer.allowance += bytes;
        peer.creditBatch = peer.allowance / 4;
        inRaises += bytes;
        free -= bytes;
    }

    /** Takes back the raise of the next peer, if that has sent nothing since it was last looked at. */
    private void recallIfIdle() {
        Peer peer = raised.poll();
        if (peer == null) {
            return;
        } else if (peer.framesReceived != peer.framesAtLastLook) {
            peer.framesAtLastLook = peer.framesReceived;
            raised.add(peer);
            return;
        }
        long owed = Math.min(peer.creditOwed, peer.allowance - firstAllowance);
        peer.creditOwed -= owed;
        change(peer, -owed);
        peer.recalled = true;
        if (peer.gone) {
            onGone(peer);
        } else {
            protocol.outbound.sendControl(peer, Frames.RECALL, peer.allowance - firstAllowance, 0);
        }
    }

    /** The sender's side of a recall. */
    void onRecall(Peer peer, long wanted) {
        long returned = Math.max(0, Math.min(peer.credit, wanted));
        peer.credit -= returned;
        protocol.outbound.sendControl(peer, Frames.RETURN, returned, 0);
    }

    void onReturn(Peer peer, long returned) {
        if (!peer.recalled || returned < 0 || returned > peer.allowance - firstAllowance) {
            protocol.onViolation(peer, returned + " bytes of credit that were not recalled");
            return;
        }
        peer.recalled = false;
        change(peer, -returned);
        if (peer.allowance > firstAllowance) {
            raised.add(peer);
        }
        if (peer.creditOwed > peer.creditBatch) {
            returnOwed(peer);
        }
    }

    /** A peer that has left or is lost answers no recall. What its messages still hold is not counted from then on. */
    void onGone(Peer peer) {
        if (peer.recalled) {
            change(peer, firstAllowance - peer.allowance);
        }
    }
}
