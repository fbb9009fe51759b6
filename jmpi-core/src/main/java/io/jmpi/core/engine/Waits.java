package io.jmpi.core.engine;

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
    private final Engine engine;
    private @Nullable List<Operation> outstanding;
    private @Nullable IdentityHashMap<Operation, List<Operation>> partsByWhole;

    Waits(Engine engine) {
        this.engine = engine;
    }

    /** All parts that are not over. */
    List<Operation> outstanding() {
        if (outstanding != null) {
            return outstanding;
        }
        List<Operation> all = new ArrayList<>(engine.progress.memoryWaits);
        all.addAll(engine.inbound.probes);
        all.addAll(engine.matcher.postedReceives());
        all.addAll(engine.inbound.pulling);
        all.addAll(engine.outbound.announcedSends());
        for (Peer peer : engine.peers) {
            if (peer != null) {
                all.addAll(peer.cleared);
                all.addAll(peer.streams);
                for (Send send = peer.unsent.first; send != null; send = send.behind) {
                    all.add(send);
                }
                if (peer.filling instanceof Receive receive) {
                    all.add(receive);
                }
            }
        }
        outstanding = all;
        return all;
    }

    /** The parts that the operation waits for now. It has none if it is work of this rank's own. */
    List<Operation> partsOf(Operation whole) {
        if (whole instanceof Closing closing) {
            return partsOf(closing.awaited);
        } else if (whole instanceof AnyOf any) {
            List<Operation> parts = new ArrayList<>();
            for (Operation candidate : any.candidates) {
                parts.addAll(partsOf(candidate));
            }
            return parts;
        } else if (whole instanceof Transfer || whole instanceof Probe || whole instanceof MemoryWait) {
            return whole.isOver() ? List.of() : List.of(whole);
        }
        if (partsByWhole == null) {
            partsByWhole = new IdentityHashMap<>();
            for (Operation part : outstanding()) {
                for (Operation above = part.parent; above != null; above = above.parent) {
                    if (!partsByWhole.containsKey(above)) {
                        partsByWhole.put(above, new ArrayList<>());
                    }
                    partsByWhole.get(above).add(part);
                }
            }
        }
        return partsByWhole.getOrDefault(whole, List.of());
    }

    /** The other ranks of the world of which any could end the part. */
    static BitSet partnersOf(Operation part) {
        BitSet partners = new BitSet();
        if (part.awaitedPeer() >= 0) {
            partners.set(part.awaitedPeer());
        } else {
            addMembers(part.context, partners);
        }
        partners.clear(part.context.engine.world().rank());
        return partners;
    }

    static void addMembers(Context context, BitSet ranks) {
        for (int member = 0; member < context.size(); member++) {
            ranks.set(context.peerOf(member));
        }
    }

    /** Whether the part belongs to a collective call, which cannot be cancelled. */
    static boolean isOfCall(Operation part) {
        return part instanceof BoardWait || (part instanceof Transfer transfer && Frames.isOfCall(transfer.envelope));
    }

    /** The rank of the part's communicator that it waits for, or a negative number. */
    static int memberOf(Operation part) {
        if (part instanceof Transfer transfer) {
            return transfer.member;
        }
        return part instanceof Probe probe ? probe.member : part instanceof BoardWait wait ? wait.member : -1;
    }
}
