package io.jmpi.core.engine;

import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * A rank's answer to a {@link StuckSearch}, whose question may name the context of a window or file that is being closed.
 *
 * @param asleep whether it can do nothing before one of its {@code partners} acts; if not, what follows says nothing
 * @param alone whether a deadlock may end it
 * @param mayThrow whether it is in a close that may yet throw
 * @param arrived whether it has begun to close what the question names
 * @param closing whether it waits for that now; the partners then leave out those of that wait
 * @param activity changes whenever it sends, receives or falls asleep
 * @param frames by peer, how many it has sent and received
 */
record WaitReport(
        boolean arrived,
        boolean closing,
        boolean asleep,
        boolean alone,
        boolean mayThrow,
        long activity,
        BitSet partners,
        Map<Integer, Counts> frames) {
    /** As a context id. */
    static final int NO_CONTEXT = -1;

    private static final int FLAGS = 1;
    private static final int ACTIVITY = 2;
    private static final int PARTNERS = 3;

    record Counts(long sent, long received) {
        static final Counts NONE = new Counts(0, 0);
    }

    /** Under the lock, with no frame left to read. Without a census, the rank counts as awake. */
    static WaitReport of(Engine engine, Waits waits, long contextId, OtherThreads.@Nullable Census census) {
        Context asked = engine.callLogs.find(contextId);
        // The asker has made the window or file together with this rank, so a context that is gone has been closed.
        boolean arrived = asked == null || asked.calls().closing;
        boolean closing = false;
        boolean asleep = census != null && !census.active() && engine.progress.heldServices == 0;
        for (Progress.Wait wait : engine.progress.sleepers.values()) {
            closing |= arrived && wait.operation() instanceof Closing && wait.operation().context.id == contextId;
        }
        Map<Integer, Counts> frames = new HashMap<>();
        for (Peer peer : engine.peers) {
            if (peer != null && asleep) {
                frames.put(peer.rank, new Counts(peer.framesSent, peer.framesReceived));
                asleep = peer.unsent.isEmpty() && peer.streams.isEmpty();
            }
        }
        BitSet partners = asleep ? partners(engine, waits, closing ? contextId : NO_CONTEXT) : new BitSet();
        boolean alone = engine.checks != null || (census != null && !census.others());
        return new WaitReport(
                arrived, closing, asleep, alone, Closing.mayThrow(engine), Watch.activityOf(engine), partners, frames);
    }

    /** A non-blocking collective goes on, and sends, while the rank's threads sleep. */
    private static BitSet partners(Engine engine, Waits waits, long leftOut) {
        BitSet partners = new BitSet();
        for (Progress.Wait wait : engine.progress.sleepers.values()) {
            addPartners(waits, wait.operation(), leftOut, partners);
        }
        for (Execution collective : engine.progress.collectives) {
            addPartners(waits, collective, leftOut, partners);
        }
        partners.andNot(engine.departures().left);
        partners.clear(engine.world().rank());
        return partners;
    }

    private static void addPartners(Waits waits, Operation whole, long leftOut, BitSet partners) {
        for (Operation part : waits.partsOf(whole)) {
            if (part.parent instanceof ServiceCall) {
                Waits.addMembers(part.context, partners); // a lock is granted when its holder says so
            } else if (part.context.id != leftOut || !Waits.isOfCall(part)) {
                partners.or(Waits.partnersOf(part));
            }
        }
    }

    /** Whether no frame is on its way between this report's rank and another's. */
    boolean isQuietWith(int rank, int otherRank, WaitReport other) {
        Counts here = frames.getOrDefault(otherRank, Counts.NONE);
        Counts there = other.frames.getOrDefault(rank, Counts.NONE);
        return here.sent == there.received && here.received == there.sent;
    }

    /** The words of a note, which start with the round that it answers. */
    long[] encode(long round) {
        int flags = (arrived ? 1 : 0) | (closing ? 2 : 0) | (asleep ? 4 : 0) | (alone ? 8 : 0) | (mayThrow ? 16 : 0);
        LongStream.Builder words = LongStream.builder().add(round).add(flags).add(activity);
        words.add(partners.cardinality());
        partners.stream().forEach(words::add);
        frames.forEach((peer, counts) -> words.add(peer).add(counts.sent).add(counts.received));
        return words.build().toArray();
    }

    static WaitReport decode(long[] words) {
        BitSet partners = new BitSet();
        int at = PARTNERS + 1;
        for (long left = words[PARTNERS]; left > 0; left--) {
            partners.set((int) words[at++]);
        }
        Map<Integer, Counts> frames = new HashMap<>();
        for (; at < words.length; at += 3) {
            frames.put((int) words[at], new Counts(words[at + 1], words[at + 2]));
        }
        long flags = words[FLAGS];
        return new WaitReport(
                (flags & 1) != 0,
                (flags & 2) != 0,
                (flags & 4) != 0,
                (flags & 8) != 0,
                (flags & 16) != 0,
                words[ACTIVITY],
                partners,
                frames);
    }
}
