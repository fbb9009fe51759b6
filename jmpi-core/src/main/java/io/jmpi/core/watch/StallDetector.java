package io.jmpi.core.watch;

import io.jmpi.core.bootstrap.RankState;
import io.jmpi.core.bootstrap.StatusLine;
import io.jmpi.core.operation.AnyOf;
import io.jmpi.core.operation.BackgroundWork;
import io.jmpi.core.progress.Engine;
import io.jmpi.core.progress.Progress;
import io.jmpi.core.protocol.Inventory;
import io.jmpi.core.protocol.Operation;
import io.jmpi.core.protocol.Protocol;
import io.jmpi.core.settings.CoreSettings;
import io.jmpi.core.settings.Warnings;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Notices from the side that a rank has stalled, and says what it is doing. Called without the engine's lock. */
final class StallDetector {
    private static final long SAMPLE_NANOS = 500_000_000;
    private static final long STALL_NANOS = 2_000_000_000;

    /** A dead launcher's reaper ends the ranks well within this time, unless it has died too. */
    private static final long ORPHAN_NANOS = 3_000_000_000L;

    final Thread mainThread;

    private final RankWatch watch;
    private final Engine engine;
    private final Set<Thread> job;
    private final @Nullable StatusLine launcher;

    private long lastSample;
    private long lastMove;
    private long lastContact;
    private long activity;
    private long frameBalance;
    private boolean greeted;
    /** The launcher asks only once, and a full heap may cut an answer short. */
    private boolean owesAnswer;

    private boolean toldStalled;
    /** Whether the launcher has heard of other threads, and so may have let a deadlock go on. */
    private boolean toldOfOthers;

    private @Nullable OtherThreads threads;
    private Set<Long> asleep = Set.of();

    StallDetector(RankWatch watch, Thread mainThread, Set<Thread> job, @Nullable StatusLine launcher) {
        this.job = job;
        this.watch = watch;
        engine = watch.engine;
        this.mainThread = mainThread;
        this.launcher = launcher;
        lastSample = engine.scheduler.nanoTime();
        lastMove = lastSample;
        lastContact = lastSample;
    }

    synchronized OtherThreads threads() {
        if (threads == null) {
            threads = new OtherThreads(mainThread, job);
        }
        return threads;
    }

    /** Keeps jmpiexec informed; under any other launcher, reports a long wait itself. */
    synchronized void tick() {
        if (launcher != null && !greeted) {
            launcher.tell(false);
            greeted = true;
        }
        if (launcher == null || !launcher.isCut()) {
            lastContact = engine.scheduler.nanoTime();
        } else if (engine.scheduler.nanoTime() - lastContact > ORPHAN_NANOS) {
            engine.abort("the launcher has died");
        }
        owesAnswer |= launcher != null && launcher.isAsked();
        if (launcher != null && owesAnswer) {
            launcher.answer(state());
            owesAnswer = false;
        } else if (engine.scheduler.nanoTime() - lastSample >= SAMPLE_NANOS) {
            sample();
        } else {
            return;
        }
        long seconds = watch.home.settings.get(CoreSettings.HANG_REPORT);
        boolean stalled = launcher != null
                ? hasStalledFor(STALL_NANOS)
                : seconds > 0 && hasStalledFor(TimeUnit.SECONDS.toNanos(seconds));
        if (launcher != null
                && stalled
                && toldStalled
                && toldOfOthers
                && !threads().count(asleep).others()) {
            stalled = false; // for one tick, so that the launcher looks again
        }
        toldOfOthers &= stalled;
        if (stalled != toldStalled) {
            if (launcher != null) {
                launcher.tell(stalled);
            } else if (stalled) {
                Warnings.give("rank " + engine.protocol.rank + " has been blocked for " + seconds
                        + " s (jmpi.hang-report), and goes on waiting:\n" + state().text());
            }
            toldStalled = stalled;
        }
    }

    synchronized RankState state() {
        sample();
        RankReport report = engine.locked(() -> new RankReport(engine));
        boolean stalled = hasStalledFor(STALL_NANOS);
        toldOfOthers = stalled && threads().count(asleep).others();
        return new RankState(
                stalled,
                activity,
                frameBalance,
                watch.checks != null,
                toldOfOthers,
                report.unbuffered,
                report.awaitedRanks(),
                report.text(mainThread));
    }

    /** Takes a sample, and tells whether the rank has stalled. */
    synchronized boolean isStalled() {
        sample();
        return hasStalledFor(STALL_NANOS);
    }

    private boolean hasStalledFor(long nanos) {
        return lastSample - lastMove >= nanos;
    }

    private void sample() {
        engine.runLocked(
                new Runnable() { // no lambda: see ProgressThread.tick
                    @Override
                    public void run() {
                        try {
                            sampleLocked();
                        } catch (OutOfMemoryError _) {
                            lastMove = lastSample; // it only reads the engine, so the rank need not fail
                        }
                    }
                });
    }

    private void sampleLocked() {
        lastSample = engine.scheduler.nanoTime();
        if (!engine.health.isSound() || !isBlocked()) {
            lastMove = lastSample;
            return;
        }
        frameBalance = 0;
        for (Inventory.Traffic traffic : engine.protocol.inventory.traffic()) {
            int peer = traffic.peer();
            Protocol protocol = engine.protocol;
            boolean gone = protocol.hasLeft(peer) || protocol.damage.lost.get(peer);
            if (!protocol.routeTo(peer).equals(engine.transports.getFirst()) && peer < protocol.worldSize && !gone) {
                frameBalance += traffic.sent() - traffic.received();
            }
        }
        asleep = watch.sleeperIds();
        long now = watch.activity();
        if (now != activity) {
            activity = now;
            lastMove = lastSample;
        }
    }

    /** Whether some thread waits for another rank with no time limit, and nothing here is known to be at work. */
    private boolean isBlocked() {
        Progress progress = engine.progress;
        if (engine.protocol.isFetching()) {
            return false;
        }
        if (engine.closer() != null) {
            return true;
        }
        if (!progress.isAsleep()
                || watch.isInCloseThatMayThrow()
                || new Waits(progress).needsOtherJob(engine.protocol, watch.departures().left)) {
            return false;
        }
        Thread.State main = mainThread.getState();
        if (!progress.isSleeping(mainThread) && (main == Thread.State.RUNNABLE || main == Thread.State.TIMED_WAITING)) {
            return false;
        }
        return progress.sleepers().stream().anyMatch(wait -> !isLocalWork(wait.operation()));
    }

    /** The thread that does such work shows as blocked itself, if it is. */
    private static boolean isLocalWork(Operation wait) {
        return AnyOf.choicesOf(wait).stream().anyMatch(BackgroundWork.class::isInstance);
    }
}
