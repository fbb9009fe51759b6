package io.jmpi.core.watch;

import io.jmpi.core.operation.Context;
import io.jmpi.core.progress.Engine;
import io.jmpi.core.progress.Progress;
import io.jmpi.core.progress.ProgressThread;
import io.jmpi.core.protocol.Operation;
import io.jmpi.core.settings.CoreSettings;
import io.jmpi.core.settings.Warnings;
import io.jmpi.core.transport.Effort;
import io.jmpi.core.transport.Transport;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The work of a progress thread's tick, whether or not a caller polls meanwhile: it looks for peers that have left or died,
 * and for waits that can never end.
 */
final class PeerWatch {
    private static final long CHECK_NANOS = 120_000_000;

    /** Even with {@code jmpi.progress=none} a rank must take connections and signs of life, or it would seem lost. */
    private static final long LONGEST_ABSENCE_NANOS = 3_000_000_000L;

    /** A wildcard is hopeless only once all its senders have finished, so watching some of them at a time is enough. */
    private static final int SENDERS_WATCHED = 8;

    private static final long DEADLOCK_PATIENCE_NANOS = 2_000_000_000;

    /** A look takes longer the more is pending, and must leave the lock to the program. */
    private static final int REST_FOR_EACH_LOOK = 20;

    private final RankWatch watch;
    private final Engine engine;
    private final long absenceNanos;

    private final List<Supplier<String>> warnings = new ArrayList<>();
    private long lastCheck;
    private long lastPresence;
    private long nextLook;
    private BitSet awaited = new BitSet();

    // The rank's activity when it was last seen to change, and when that was.
    private long activity;
    private long lastMove;

    /** For the next look only. */
    private OtherThreads.@Nullable Census census;

    private Set<Long> asleep = Set.of();

    private @Nullable PollingWatch polling;

    /** Whether the rank has one. It may get one at any time. */
    private boolean network;

    PeerWatch(RankWatch watch) {
        this.watch = watch;
        engine = watch.engine;

        long timeout = TimeUnit.SECONDS.toNanos(watch.home.settings.get(CoreSettings.PEER_TIMEOUT));
        absenceNanos = Math.min(LONGEST_ABSENCE_NANOS, timeout / 4);
        lastCheck = engine.scheduler.nanoTime();
        lastPresence = lastCheck;
        nextLook = lastCheck;
        lastMove = lastCheck;
    }

    /** Without the lock, since reading the threads' stacks or printing may take long. */
    void tick() {
        long now = engine.scheduler.nanoTime();
        Supplier<Boolean> look = new Supplier<>() { // no lambda: see ProgressThread.tick
                    @Override
                    public Boolean get() {
                        return engine.health.isSound() && look(now);
                    }
                };
        if (engine.locked(look)) {
            census = watch.stalls().threads().count(asleep);
            var _ = engine.locked(look);
        }
        for (Supplier<String> warning : warnings) {
            Warnings.give(warning.get());
        }
        warnings.clear();
    }

    /** Under the lock. It may send and poll. Returns true if it needs a census of the threads, and then another look. */
    private boolean look(long now) {
        Progress progress = engine.progress;
        network = engine.transports.size() > 1;
        boolean needsCensus = false;
        if (progress.mode != Progress.Mode.NONE || progress.isAttended()) {
            needsCensus = lookAtWaits(now);
        } else if (network && now - lastPresence > absenceNanos) {
            lastPresence = now;
            progress.step(Effort.HELPING);
        }
        census = null;
        if (engine.protocol.notes.hasArrived() && !needsCensus && engine.closer() == null) {
            watch.readNotes(now);
        }
        if (now - lastCheck > CHECK_NANOS && engine.health.isSound()) {
            lastCheck = now;
            for (int i = 0; i < engine.transports.size(); i++) {
                engine.transports.get(i).checkPeers(awaitedOn(engine.transports.get(i)));
            }
        }
        return needsCensus;
    }

    private BitSet awaitedOn(Transport transport) {
        if (engine.transports.size() <= 2 || awaited.isEmpty()) { // an idle rank stops here: see ProgressThread.tick
            return awaited;
        }
        BitSet own = new BitSet();
        awaited.stream()
                .filter(peer -> engine.protocol.routeTo(peer).equals(transport))
                .forEach(own::set);
        return own;
    }

    private boolean lookAtWaits(long now) {
        if (engine.closer() != null) {
            return false; // that thread does the looking
        }
        if (seemsUneventful(now)) {
            return false;
        }
        Departures departures = watch.departures();
        boolean drained = departures.update();
        watch.readNotes(now);
        watch.comparison().compare();
        if (!engine.health.isSound()) {
            return false;
        }
        boolean asked = watch.isAsked();
        if (census == null && !asked && now - nextLook < 0) {
            return false;
        }
        long start = engine.scheduler.nanoTime();
        if (drained) {
            departures.sweep(new Waits(engine.progress), now);
        }
        Waits waits = new Waits(engine.progress);
        watchParts(waits, now);
        boolean needsCensus = judge(waits, drained, now);
        nextLook = now + REST_FOR_EACH_LOOK * Math.min(engine.scheduler.nanoTime() - start, ProgressThread.TICK_NANOS);
        return needsCensus;
    }

    /**
     * Whether there is nothing to look at. This only reads the engine, so a full heap need not fail the rank, as it must in the
     * rest of a look. A program that is at its own work may well recover from one.
     */
    private boolean seemsUneventful(long now) {
        try {
            Progress progress = engine.progress;
            if (progress.hasSleepers()
                    || progress.wasPolled()
                    || (network && !progress.running().isEmpty())
                    || watch.hasNews()) {
                return false;
            }
            awaited.clear();
        } catch (OutOfMemoryError _) {
            // The next look decides.
        }
        activity = -1;
        lastMove = now;
        return true;
    }

    /** Finds the peers that the network must watch, the collectives that take long, and a loop of tests in vain. */
    private void watchParts(Waits waits, long now) {
        Progress progress = engine.progress;
        Operation polled = progress.takePolled();
        List<Operation> parts = new ArrayList<>();
        for (Progress.Sleeper wait : progress.sleepers()) {
            parts.addAll(waits.partsOf(wait.operation()));
            polled = wait.timed() ? wait.operation() : polled;
        }
        if (polled != null) {
            polling = polling == null ? new PollingWatch(watch) : polling;
            polling.onPolled(waits.partsOf(polled), now);
            parts.addAll(waits.partsOf(polled));
        }
        for (Operation collective : network ? waits.collectives() : List.<Operation>of()) {
            parts.addAll(waits.partsOf(collective));
        }
        awaited = new BitSet();
        Map<Context, BitSet> toTell = new HashMap<>();
        for (Operation part : parts) {
            if (network) {
                addAwaited(part);
            }
            if (Waits.isOfCall(part)
                    && watch.comparison().isOverdue(Context.of(part).whole(), now)) {
                Context whole = Context.of(part).whole();
                toTell.computeIfAbsent(whole, _ -> new BitSet()).set(whole.rankOf(part.awaitedPeer()));
            }
        }
        for (var each : toTell.entrySet()) {
            watch.comparison().tellOfWait(each.getKey(), each.getValue());
        }
    }

    private void addAwaited(Operation part) {
        BitSet partners = Waits.partnersOf(part);
        partners.andNot(watch.departures().left);
        int rank = partners.nextSetBit(0);
        for (int more = SENDERS_WATCHED; rank >= 0 && more > 0; rank = partners.nextSetBit(rank + 1), more--) {
            if (!engine.protocol.routeTo(rank).equals(engine.transports.getFirst())
                    && (part.awaitedPeer() >= 0 || engine.protocol.mayApproach(rank))) {
                awaited.set(rank);
            }
        }
    }

    /** Returns whether it needs a census first. */
    private boolean judge(Waits waits, boolean drained, long now) {
        Progress progress = engine.progress;
        boolean sleeps = drained && !progress.hasPollers() && progress.isAsleep();
        long present = sleeps ? watch.activity() : -1;
        // A census holds only for a rank that has not stirred since the look before it.
        OtherThreads.Census threads = sleeps && present == activity ? census : null;
        if (!sleeps || present != activity) {
            activity = present;
            lastMove = now;
        }
        List<Operation> hopeless = sleeps ? watch.departures().hopelessParts(waits) : List.of();
        boolean asked = watch.isAsked();
        if (sleeps && census == null && (asked || !hopeless.isEmpty())) {
            asleep = watch.sleeperIds();
            return true;
        }
        if (asked) {
            watch.inquiries().answer(waits, threads);
        }
        if (threads != null && !threads.active()) {
            hopeless.forEach(watch.departures()::giveUp);
        }
        if (!watch.closings().isEmpty()) {
            watch.inquiries().watchClosings(now);
        }
        if (now - lastMove > DEADLOCK_PATIENCE_NANOS && watch.isUnwatched()) {
            watch.inquiries().watchForDeadlock(now);
        }
        return false;
    }

    /** Under the lock. The text follows the rank's number. */
    void warn(String text) {
        warnings.add(() -> "rank " + engine.protocol.rank + " " + text);
    }

    /** The same, with what the rank's threads wait for. */
    void warnWithState(String text) {
        RankReport report = new RankReport(engine);
        warnings.add(
                () -> "rank " + engine.protocol.rank + " " + text + ":\n" + report.text(watch.stalls().mainThread));
    }
}
