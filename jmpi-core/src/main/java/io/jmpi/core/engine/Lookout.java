package io.jmpi.core.engine;

import io.jmpi.core.settings.CoreSettings;
import io.jmpi.core.transport.Effort;
import io.jmpi.core.transport.Transport;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The work of a progress thread's tick, whether or not a caller polls meanwhile: it looks for peers that have left or died,
 * and for waits that can never end.
 */
final class Lookout {
    private static final long CHECK_NANOS = TimeUnit.MILLISECONDS.toNanos(120);

    /** Even with {@code jmpi.progress=none} a rank must take connections and signs of life, or it would seem lost. */
    private static final long LONGEST_ABSENCE_NANOS = TimeUnit.SECONDS.toNanos(3);

    /** A wildcard is hopeless only once all its senders have finished, so watching some of them at a time is enough. */
    private static final int SENDERS_WATCHED = 8;

    /** A look takes longer the more is pending, and must leave the lock to the program. */
    private static final int REST_FOR_EACH_LOOK = 20;

    private final Engine engine;
    private final long absenceNanos;
    private final boolean network;
    private final List<Runnable> warnings = new ArrayList<>();
    private long lastCheck = System.nanoTime();
    private long lastPresence = lastCheck;
    private long nextLook = lastCheck;
    private BitSet awaited = new BitSet();

    // The rank's activity when it was last seen to change, and when that was.
    private long activity;
    private long lastMove = lastCheck;

    /** For the next look only. */
    private OtherThreads.@Nullable Census census;

    private Set<Long> asleep = Set.of();
    private @Nullable Inquiries inquiries;
    private @Nullable PollingWatch polling;

    Lookout(Engine engine) {
        this.engine = engine;
        network = engine.transports.size() > 1;
        long timeout = TimeUnit.SECONDS.toNanos(engine.settings().get(CoreSettings.PEER_TIMEOUT));
        absenceNanos = Math.min(LONGEST_ABSENCE_NANOS, timeout / 4);
    }

    /** Under the lock. It may send and poll. Returns true if it needs {@link #countThreads}, and then another look. */
    boolean look(long now) {
        Progress progress = engine.progress;
        boolean needsCensus = false;
        if (progress.mode != Progress.Mode.NONE
                || progress.pollers > 0
                || progress.polled != null
                || !progress.sleepers.isEmpty()) {
            needsCensus = lookAtWaits(now);
        } else if (network && now - lastPresence > absenceNanos) {
            lastPresence = now;
            progress.step(Effort.HELPING);
        }
        census = null;
        if (engine.notes.hasArrived() && !needsCensus) {
            readNotes(now);
        }
        if (now - lastCheck > CHECK_NANOS && engine.isHealthy()) {
            lastCheck = now;
            for (Transport transport : engine.transports) {
                transport.checkPeers(awaited);
            }
        }
        return needsCensus;
    }

    private boolean lookAtWaits(long now) {
        if (engine.closer != null) {
            return false; // that thread does the looking
        }
        Departures departures = engine.departures();
        boolean drained = departures.update();
        readNotes(now);
        engine.comparison().compare();
        if (!engine.isHealthy()) {
            return false;
        }
        boolean asked = inquiries != null && inquiries.isAsked();
        if (census == null && !asked && now - nextLook < 0) {
            return false;
        }
        long start = System.nanoTime();
        if (drained) {
            departures.sweep(new Waits(engine), now);
        }
        Waits waits = new Waits(engine);
        watchParts(waits, now);
        boolean needsCensus = judge(waits, drained, now);
        nextLook = now + REST_FOR_EACH_LOOK * Math.min(System.nanoTime() - start, ProgressThread.TICK_NANOS);
        return needsCensus;
    }

    private void readNotes(long now) {
        for (Notes.Note note; (note = engine.notes.take()) != null; ) {
            if (note.subject() == Notes.RECENT_CALLS || note.subject() == Notes.CALL_TOTALS) {
                engine.comparison().onNote(note);
            } else {
                inquiries().onNote(note, now);
            }
        }
    }

    private Inquiries inquiries() {
        if (inquiries == null) {
            inquiries = new Inquiries(engine, this);
        }
        return inquiries;
    }

    /** Finds the peers that the network must watch, the collectives that take long, and a loop of tests in vain. */
    private void watchParts(Waits waits, long now) {
        Progress progress = engine.progress;
        Operation polled = progress.polled;
        progress.polled = null;
        List<Operation> parts = new ArrayList<>();
        for (Progress.Wait wait : progress.sleepers.values()) {
            parts.addAll(waits.partsOf(wait.operation()));
            polled = wait.timed() ? wait.operation() : polled;
        }
        if (polled != null) {
            polling = polling == null ? new PollingWatch(engine, this) : polling;
            polling.onPolled(waits.partsOf(polled), now);
            parts.addAll(waits.partsOf(polled));
        }
        for (Execution collective : network ? progress.collectives : List.<Execution>of()) {
            parts.addAll(waits.partsOf(collective));
        }
        awaited = new BitSet();
        Map<Context, BitSet> toTell = new HashMap<>();
        for (Operation part : parts) {
            if (network) {
                addAwaited(part);
            }
            if (Waits.isOfCall(part) && engine.comparison().isOverdue(part.context.whole, now)) {
                Context whole = part.context.whole;
                toTell.computeIfAbsent(whole, _ -> new BitSet()).set(whole.rankOf(part.awaitedPeer()));
            }
        }
        for (var each : toTell.entrySet()) {
            engine.comparison().tellOfWait(each.getKey(), each.getValue());
        }
    }

    private void addAwaited(Operation part) {
        BitSet partners = Waits.partnersOf(part);
        partners.andNot(engine.departures().left);
        int rank = partners.nextSetBit(0);
        for (int more = SENDERS_WATCHED; rank >= 0 && more > 0; rank = partners.nextSetBit(rank + 1), more--) {
            if (engine.transportTo(rank).equals(engine.transports.getLast())
                    && (part.awaitedPeer() >= 0 || engine.mayApproach(rank))) {
                awaited.set(rank);
            }
        }
    }

    /** Returns whether it needs a census first. */
    private boolean judge(Waits waits, boolean drained, long now) {
        Progress progress = engine.progress;
        boolean sleeps = drained && progress.pollers == 0 && progress.isAsleep();
        long present = sleeps ? Watch.activityOf(engine) : -1;
        // A census holds only for a rank that has not stirred since the look before it.
        OtherThreads.Census threads = sleeps && present == activity ? census : null;
        if (!sleeps || present != activity) {
            activity = present;
            lastMove = now;
        }
        List<Operation> hopeless = sleeps ? engine.departures().hopelessParts(waits) : List.of();
        boolean asked = inquiries != null && inquiries.isAsked();
        if (sleeps && census == null && (asked || !hopeless.isEmpty())) {
            asleep = Watch.sleepersOf(engine);
            return true;
        }
        if (asked) {
            inquiries().answer(waits, threads);
        }
        if (threads != null && !threads.active()) {
            hopeless.forEach(engine.departures()::giveUp);
        }
        if (!progress.sleepers.isEmpty() && Closing.isUnderWay(engine)) {
            inquiries().watchClosings(now);
        }
        if (now - lastMove > Inquiries.WAIT_PATIENCE_NANOS && engine.isUnwatched()) {
            inquiries().watchForDeadlock(now);
        }
        return false;
    }

    /** Without the lock. */
    void countThreads() {
        census = engine.watch().threads().count(asleep);
    }

    /** Under the lock. The text follows the rank's number. */
    void warn(String text) {
        warnings.add(() -> System.err.println("jmpi: rank " + engine.world().rank() + " " + text));
    }

    /** The same, with what the rank's threads wait for. */
    void warnWithState(String text) {
        RankReport report = new RankReport(engine);
        warnings.add(() -> System.err.print(
                "jmpi: rank " + engine.world().rank() + " " + text + ":\n" + report.text(engine.watch().mainThread)));
    }

    /** Without the lock, since a stream may block. */
    void printWarnings() {
        for (Runnable warning : warnings) {
            warning.run();
        }
        warnings.clear();
    }
}
