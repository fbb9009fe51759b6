package io.jmpi.core.watch;

import io.jmpi.core.operation.AnyOf;
import io.jmpi.core.operation.BoardPart;
import io.jmpi.core.operation.BoardWait;
import io.jmpi.core.operation.Closing;
import io.jmpi.core.operation.Context;
import io.jmpi.core.operation.Execution;
import io.jmpi.core.progress.MemoryWait;
import io.jmpi.core.progress.Progress;
import io.jmpi.core.progress.Stepwise;
import io.jmpi.core.protocol.Envelopes;
import io.jmpi.core.protocol.MessageSpace;
import io.jmpi.core.protocol.Operation;
import io.jmpi.core.protocol.Probe;
import io.jmpi.core.protocol.Protocol;
import io.jmpi.core.protocol.Transfer;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.IdentityHashMap;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One look, under the engine's lock, at what a rank waits for. A <em>part</em> is an operation that deals with a peer itself:
 * one end of a message, a probe, or a wait on shared memory. The lists are made only if they are needed.
 */
final class Waits {
    private final Progress progress;
    private @Nullable List<Operation> outstanding;
    private @Nullable IdentityHashMap<Operation, List<Operation>> partsByWhole;

    Waits(Progress progress) {
        this.progress = progress;
    }

    /** All parts that are not over. */
    List<Operation> outstanding() {
        if (outstanding == null) {
            outstanding = progress.pendingParts();
        }
        return outstanding;
    }

    /** Those that go on, and send, with no call from the program. */
    List<Operation> collectives() {
        List<Operation> all = new ArrayList<>();
        for (Stepwise each : progress.running()) {
            if (each instanceof Execution) {
                all.add(each);
            }
        }
        return all;
    }

    /** The parts that the operation waits for now. It has none if it is work of this rank's own. */
    List<Operation> partsOf(Operation whole) {
        Execution ahead = BoardPart.holdingUp(whole);
        if (ahead != null) {
            return partsOf(ahead);
        } else if (whole instanceof Closing closing) {
            return closing.isOver() ? List.of() : partsOf(closing.awaited);
        } else if (whole instanceof AnyOf any) {
            return AnyOf.choicesOf(any).stream()
                    .flatMap(choice -> partsOf(choice).stream())
                    .toList();
        } else if (whole instanceof Transfer || whole instanceof Probe || whole instanceof MemoryWait) {
            return whole.isOver() ? List.of() : List.of(whole);
        }
        if (partsByWhole == null) {
            partsByWhole = new IdentityHashMap<>();
            for (Operation part : outstanding()) {
                for (Operation above = part.whole(); above != null; above = above.whole()) {
                    partsByWhole.computeIfAbsent(above, _ -> new ArrayList<>()).add(part);
                }
            }
        }
        return partsByWhole.getOrDefault(whole, List.of());
    }

    /** The other ranks of the world of which any could end the part. */
    static BitSet partnersOf(Operation part) {
        BitSet partners = new BitSet();
        boolean isLock =
                part instanceof MemoryWait wait && wait.isLock(); // it needs its target, but any rank may hold it
        if (part.awaitedPeer() >= 0 && !isLock) {
            partners.set(part.awaitedPeer());
        } else {
            addMembers(part.space, partners);
        }
        Protocol protocol = Context.of(part).engine.protocol;
        partners.clear(protocol.rank);
        if (part.awaitedPeer() < 0) {
            partners.andNot(protocol.damage.lost);
        }
        return partners;
    }

    /** Whether a rank of another job, of which no report is to be had, could end a thread's wait. */
    boolean needsOtherJob(Protocol protocol, BitSet left) {
        if (protocol.peerCount() == protocol.worldSize) {
            return false;
        }
        BitSet partners = new BitSet();
        for (Progress.Sleeper wait : progress.sleepers()) {
            partsOf(wait.operation()).forEach(part -> addMembers(part.space, partners));
        }
        partners.andNot(left);
        partners.andNot(protocol.damage.lost);
        return partners.length() > protocol.worldSize;
    }

    static void addMembers(MessageSpace context, BitSet ranks) {
        for (int member = 0; member < context.size(); member++) {
            ranks.set(context.peerOf(member));
        }
    }

    /** Whether the part belongs to a collective call, which cannot be cancelled. */
    static boolean isOfCall(Operation part) {
        return part instanceof BoardWait
                || (part instanceof Transfer transfer && Envelopes.isOfCall(transfer.envelope()));
    }
}
