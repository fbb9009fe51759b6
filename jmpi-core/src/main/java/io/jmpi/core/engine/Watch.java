package io.jmpi.core.engine;

import io.jmpi.core.bootstrap.RankState;
import io.jmpi.core.bootstrap.StatusLine;
import io.jmpi.core.settings.CoreSettings;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Notices from the side that a rank has stalled, and says what it is doing. Called without the engine's lock. */
final class Watch {
    private static final long SAMPLE_NANOS = 500_000_000;
    private static final long STALL_NANOS = 2_000_000_000;

    private final Engine engine;
    private final Thread mainThread;
    private final @Nullable StatusLine launcher;

    private long lastSample = System.nanoTime();
    private long lastMove = lastSample;
    private long activity;
    private long frameBalance;
    private boolean greeted;
    private boolean toldStalled;

    Watch(Engine engine, Thread mainThread, @Nullable StatusLine launcher) {
        this.engine = engine;
        this.mainThread = mainThread;
        this.launcher = launcher;
    }

    /** Keeps jmpiexec informed; under any other launcher, reports a long wait itself. */
    synchronized void tick() {
        if (launcher != null && !greeted) {
            greeted = true;
            launcher.tell(false);
        }
        if (launcher != null && launcher.isAsked()) {
            launcher.answer(state());
        } else if (System.nanoTime() - lastSample >= SAMPLE_NANOS) {
            sample();
        } else {
            return;
        }
        long seconds = engine.settings().get(CoreSettings.HANG_REPORT);
        boolean stalled = launcher != null
                ? hasStalledFor(STALL_NANOS)
                : seconds > 0 && hasStalledFor(TimeUnit.SECONDS.toNanos(seconds));
        if (stalled != toldStalled) {
            toldStalled = stalled;
            if (launcher != null) {
                launcher.tell(stalled);
            } else if (stalled) {
                System.err.print("jmpi: rank " + engine.world().rank() + " has been blocked for " + seconds
                        + " s (jmpi.hang-report), and goes on waiting:\n" + state().text());
            }
        }
    }

    synchronized RankState state() {
        sample();
        RankReport report;
        engine.lock.lock();
        try {
            report = new RankReport(engine);
        } finally {
            engine.lock.unlock();
        }
        return new RankState(
                hasStalledFor(STALL_NANOS),
                activity,
                frameBalance,
                engine.checks != null,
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
        engine.lock.lock();
        try {
            lastSample = System.nanoTime();
            if (!engine.isHealthy() || !isBlocked()) {
                lastMove = lastSample;
                return;
            }
            Map<String, Long> counters = engine.countersLocked();
            long sent = counters.getOrDefault("fabric.frames.sent", 0L);
            long received = engine.fabricFramesReceived();
            long now = engine.progress.sleeps + sent + received + counters.getOrDefault("shm.frames.sent", 0L);
            frameBalance = sent - received;
            if (now != activity) {
                activity = now;
                lastMove = lastSample;
            }
        } finally {
            engine.lock.unlock();
        }
    }

    /** Whether some thread waits for another rank with no time limit, and nothing here is known to be at work. */
    private boolean isBlocked() {
        Progress progress = engine.progress;
        if (engine.inbound.hasOpenRendezvous()) {
            return false;
        }
        if (engine.closer != null) {
            return true;
        }
        if (progress.timedSleepers > 0 || progress.sleepers.isEmpty()) {
            return false;
        }
        Thread.State main = mainThread.getState();
        if (!progress.sleepers.containsKey(mainThread)
                && (main == Thread.State.RUNNABLE || main == Thread.State.TIMED_WAITING)) {
            return false;
        }
        boolean needsPeer = false;
        for (Operation wait : progress.sleepers.values()) {
            if (wait.isOver()) {
                return false;
            }
            needsPeer |= !isLocalWork(wait);
        }
        return needsPeer;
    }

    /** The thread that does such work shows as blocked itself, if it is. */
    private static boolean isLocalWork(Operation wait) {
        if (wait instanceof AnyOf any) {
            for (Operation candidate : any.candidates) {
                if (isLocalWork(candidate)) {
                    return true;
                }
            }
        }
        return wait instanceof Errand || wait instanceof Background;
    }
}
