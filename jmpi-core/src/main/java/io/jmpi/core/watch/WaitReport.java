package io.jmpi.core.watch;

import io.jmpi.core.operation.Closing;
import io.jmpi.core.operation.Context;
import io.jmpi.core.operation.Service;
import io.jmpi.core.operation.ServiceCall;
import io.jmpi.core.progress.Engine;
import io.jmpi.core.progress.Progress;
import io.jmpi.core.protocol.Inventory;
import io.jmpi.core.protocol.Operation;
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
    static WaitReport of(RankWatch watch, Waits waits, long contextId, OtherThreads.@Nullable Census census) {
        Engine engine = watch.engine;
        Context asked = watch.home.callLogs.find(contextId);
        // The asker has made the window or file together with this rank, so a context that is gone has been closed.
        boolean arrived = asked == null || asked.isClosing();
        boolean asleep = census != null
                && !census.active()
                && !waits.needsOtherJob(engine.protocol, watch.departures().left)
                && engine.progress.running().stream()
                        .noneMatch(each -> each instanceof Service service && service.needsEveryFrame());
        boolean closing = arrived
                && engine.progress.sleepers().stream()
                        .anyMatch(wait -> wait.operation() instanceof Closing close && close.space.id == contextId);
        Map<Integer, Counts> frames = new HashMap<>();
        for (Inventory.Traffic traffic : engine.protocol.inventory.traffic()) {
            if (asleep && traffic.peer() < engine.protocol.worldSize) {
                frames.put(traffic.peer(), new Counts(traffic.sent(), traffic.received()));
                asleep = !traffic.sending();
            }
        }
        BitSet partners = asleep ? partners(watch, waits, closing ? contextId : NO_CONTEXT) : new BitSet();
        boolean alone = watch.checks != null || (census != null && !census.others());
        return new WaitReport(
                arrived, closing, asleep, alone, watch.isInCloseThatMayThrow(), watch.activity(), partners, frames);
    }

    private static BitSet partners(RankWatch watch, Waits waits, long leftOut) {
        Engine engine = watch.engine;
        BitSet partners = new BitSet();
        for (Progress.Sleeper wait : engine.progress.sleepers()) {
            addPartners(waits, wait.operation(), leftOut, partners);
        }
        for (Operation collective : waits.collectives()) {
            addPartners(waits, collective, leftOut, partners);
        }
        partners.andNot(watch.departures().left);
        partners.andNot(engine.protocol.damage.lost);
        partners.clear(engine.protocol.rank);
        return partners;
    }

    private static void addPartners(Waits waits, Operation whole, long leftOut, BitSet partners) {
        for (Operation part : waits.partsOf(whole)) {
            if (part.whole() instanceof ServiceCall) {
                Waits.addMembers(part.space, partners); // a lock is granted when its holder says so
            } else if (part.space.id != leftOut || !Waits.isOfCall(part)) {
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
