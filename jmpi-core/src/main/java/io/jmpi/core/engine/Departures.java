package io.jmpi.core.engine;

import io.jmpi.ErrorClass;
import io.jmpi.core.transport.Effort;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/**
 * Notices the peers that have finished, and fails what then can never complete. A request that is only tested, or awaited
 * with a time limit, is left alone, since the program may cancel it. Under the engine's lock.
 */
final class Departures {
    /** How many steps are taken in search of an idle one, which other peers' traffic may put off. */
    private static final int DRAINING_STEPS = 64;

    /** A collective waits this long for ranks to compare their calls, which says more than that one has finished. */
    private static final long GRACE_NANOS = 3 * CallComparison.PATIENCE_NANOS;

    /** The ranks that have finished, and whose last frame has been read. */
    final BitSet left = new BitSet();

    private final Engine engine;
    private boolean inGrace;
    private long graceEnd;

    Departures(Engine engine) {
        this.engine = engine;
    }

    /** Returns false if there are frames left to read, so that nothing can be concluded. */
    boolean update() {
        BitSet now = new BitSet();
        for (int rank = 0; rank < engine.peers.length; rank++) {
            if (engine.transportTo(rank).hasLeft(rank)) {
                now.set(rank);
            }
        }
        // What they sent before they left may still complete things, and so may what waits for a sleeper.
        if (!(now.isEmpty() && engine.progress.sleepers.isEmpty()) && !drain()) {
            return false;
        }
        left.or(now);
        for (int rank = left.nextSetBit(0); rank >= 0; rank = left.nextSetBit(rank + 1)) {
            Peer peer = engine.peers[rank];
            if (peer != null) {
                engine.outbound.abandon(peer);
                engine.inbound.abandon(peer);
            }
        }
        return true;
    }

    /** Returns whether it found an idle step. */
    boolean drain() {
        for (int steps = 0; steps < DRAINING_STEPS && engine.isHealthy(); steps++) {
            if (engine.progress.step(Effort.PASSING) == 0) {
                return true;
            }
        }
        return false;
    }

    /** Fails the parts that need a finished peer and that nobody can cancel, and ends those that were cancelled. */
    void sweep(Waits waits, long now) {
        if (left.isEmpty()) {
            return;
        }
        boolean heldBack = false;
        for (Operation part : waits.outstanding()) {
            if (!needsFinishedPeer(part)) {
                continue;
            }
            if (Waits.isOfCall(part) && isInGrace(part, now)) {
                heldBack = true;
            } else if (Waits.isOfCall(part)
                    || part.parent instanceof SendBuffer.Parcel
                    || (part instanceof Send send && send.cancelRequested)) {
                giveUp(part);
            }
        }
        inGrace = heldBack;
        for (Progress.Wait wait : engine.progress.sleepers.values()) {
            if (!wait.interruptible()) {
                for (Operation part : waits.partsOf(wait.operation())) {
                    if (needsFinishedPeer(part) && !Waits.isOfCall(part)) {
                        giveUp(part);
                    }
                }
            }
        }
    }

    private boolean needsFinishedPeer(Operation part) {
        int peer = part.awaitedPeer();
        return peer >= 0 ? left.get(peer) : part instanceof MemoryWait && hasNoPartner(part);
    }

    private boolean isInGrace(Operation part, long now) {
        if (part.context.size() == 2 || engine.closer != null) {
            return false;
        }
        if (!inGrace) {
            inGrace = true;
            graceEnd = now + GRACE_NANOS;
        }
        return graceEnd - now > 0;
    }

    boolean hasNoPartner(Operation part) {
        int peer = part.awaitedPeer();
        if (peer >= 0) {
            return left.get(peer) || peer == engine.world().rank();
        }
        for (int member = 0; member < part.context.size(); member++) {
            int rank = part.context.peerOf(member);
            if (!left.get(rank) && rank != engine.world().rank()) {
                return false;
            }
        }
        return true;
    }

    /**
     * If no sleeping thread can be woken by another rank: a part of each wait that only a thread of this rank could still
     * end, by a send or a cancel. Else none.
     */
    List<Operation> hopelessParts(Waits waits) {
        if (!engine.progress.isAsleep()) {
            return List.of();
        }
        List<Operation> hopeless = new ArrayList<>();
        for (Progress.Wait wait : engine.progress.sleepers.values()) {
            List<Operation> choices =
                    wait.operation() instanceof AnyOf any ? any.candidates : List.of(wait.operation());
            Operation first = null;
            for (Operation choice : choices) {
                List<Operation> parts = waits.partsOf(choice);
                int found = 0;
                while (found < parts.size() && !hasNoPartner(parts.get(found))) {
                    found++;
                }
                if (found < parts.size() && !Waits.isOfCall(parts.get(found))) {
                    first = first == null ? parts.get(found) : first;
                } else if (!parts.isEmpty() || choices.size() > 1) {
                    return List.of();
                }
            }
            if (first != null) {
                hopeless.add(first);
            }
        }
        return hopeless;
    }

    void giveUp(Operation part) {
        if (part.isOver()) {
            return;
        }
        if (Waits.isOfCall(part) && engine.closer == null) {
            engine.comparison().missed.set(part.awaitedPeer());
        }
        if (part instanceof Send send && send.cancelRequested) {
            part.giveUp(Failure.sessionClosed()); // it ends as withdrawn
        } else if (part instanceof Send send && engine.checks != null && Leftovers.isPlain(send.envelope)) {
            part.giveUp(engine.checks.neverReceived(send));
        } else {
            part.giveUp(new Failure(ErrorClass.PROC_ABORTED, Waits.memberOf(part), explain(part)));
        }
    }

    String explain(Operation part) {
        int peer = part.awaitedPeer();
        boolean alone = peer == engine.world().rank() || Waits.partnersOf(part).isEmpty();
        String who = alone
                ? "no other thread of this rank is left to act"
                : peer >= 0 ? "the peer has already finished" : "every other rank has already finished";
        return who + ", and this rank waits for " + RankReport.describe(part) + RankReport.unmatched(engine);
    }
}
