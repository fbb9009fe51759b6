package io.jmpi.core.watch;

import io.jmpi.ErrorClass;
import io.jmpi.core.operation.AnyOf;
import io.jmpi.core.operation.CallLog;
import io.jmpi.core.operation.SendBuffer;
import io.jmpi.core.progress.Engine;
import io.jmpi.core.progress.MemoryWait;
import io.jmpi.core.progress.Progress;
import io.jmpi.core.protocol.Envelopes;
import io.jmpi.core.protocol.Operation;
import io.jmpi.core.protocol.Send;
import io.jmpi.core.transport.Effort;
import io.jmpi.spi.Failure;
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
    private static final long GRACE_NANOS = 3 * CallLog.PATIENCE_NANOS;

    /** The ranks that have finished, and whose last frame has been read. */
    final BitSet left = new BitSet();

    private final RankWatch watch;
    private final Engine engine;
    private boolean inGrace;
    private long graceEnd;

    Departures(RankWatch watch) {
        this.watch = watch;
        engine = watch.engine;
    }

    /** Returns false if there are frames left to read, so that nothing can be concluded. */
    boolean update() {
        BitSet now = new BitSet();
        for (int rank = 0; rank < engine.protocol.peerCount(); rank++) {
            if (engine.protocol.hasLeft(rank)) {
                now.set(rank);
            }
        }
        // What they sent before they left may still complete things, and so may what waits for a sleeper.
        if (!(now.isEmpty() && engine.progress.sleepers().isEmpty()) && !drain()) {
            return false;
        }
        left.or(now);
        for (int rank = left.nextSetBit(0); rank >= 0; rank = left.nextSetBit(rank + 1)) {
            engine.protocol.abandon(rank);
        }
        return true;
    }

    /** Returns whether it found an idle step. */
    boolean drain() {
        for (int steps = 0; steps < DRAINING_STEPS && engine.health.isSound(); steps++) {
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
                    || part.whole() instanceof SendBuffer.Parcel
                    || (part instanceof Send send && send.isBeingCancelled())) {
                giveUp(part);
            }
        }
        inGrace = heldBack;
        for (Progress.Sleeper wait : engine.progress.sleepers()) {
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
        return (peer >= 0 && left.get(peer)) || (part instanceof MemoryWait && hasNoPartner(part));
    }

    private boolean isInGrace(Operation part, long now) {
        if (part.space.size() == 2 || engine.closer() != null) {
            return false;
        }
        if (!inGrace) {
            inGrace = true;
            graceEnd = now + GRACE_NANOS;
        }
        return graceEnd - now > 0;
    }

    boolean hasNoPartner(Operation part) {
        BitSet partners = Waits.partnersOf(part);
        partners.andNot(left);
        return partners.isEmpty();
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
        for (Progress.Sleeper wait : engine.progress.sleepers()) {
            List<Operation> choices = AnyOf.choicesOf(wait.operation());
            Operation first = null;
            for (Operation choice : choices) {
                List<Operation> parts = waits.partsOf(choice);
                Operation found =
                        parts.stream().filter(this::hasNoPartner).findFirst().orElse(null);
                if (found != null && !Waits.isOfCall(found)) {
                    first = first == null ? found : first;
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
        if (Waits.isOfCall(part) && engine.closer() == null) {
            watch.comparison().missed.set(part.awaitedPeer());
        }
        if (part instanceof Send send && send.isBeingCancelled()) {
            part.giveUp(Failure.sessionClosed()); // it ends as withdrawn
        } else if (part instanceof Send send && watch.checks != null && Envelopes.isPlain(send.envelope())) {
            part.giveUp(watch.checks.neverReceived(send));
        } else {
            part.giveUp(new Failure(ErrorClass.PROC_ABORTED, part.awaitedMember(), explain(part)));
        }
    }

    String explain(Operation part) {
        int peer = part.awaitedPeer();
        boolean alone = peer == engine.protocol.rank || Waits.partnersOf(part).isEmpty();
        String who = alone
                ? "no other thread of this rank is left to act"
                : peer >= 0 && left.get(peer)
                        ? "the peer has already finished"
                        : "every other rank has already finished";
        return who + ", and this rank waits for " + RankReport.describe(part) + RankReport.unmatched(engine);
    }
}
