package io.jmpi.core.engine;

import io.jmpi.core.bootstrap.RankState;
import io.jmpi.core.bootstrap.StatusLine;
import io.jmpi.core.settings.CoreSettings;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Notices from the side that a rank has stalled, and says what it is doing. Called without the engine's lock. */
final class Watch {
    private static final long SAMPLE_NANOS = 500_000_000;
    private static final long STALL_NANOS = 2_000_000_000;

    /** A dead launcher's reaper ends the ranks well within this time, unless it has died too. */
    private static final long ORPHAN_NANOS = 3_000_000_000L;

    final Thread mainThread;

    private final Engine engine;
    private final Set<Thread> job;
    private final @Nullable StatusLine launcher;

    private long lastSample = System.nanoTime();
    private long lastMove = lastSample;
    private long lastContact = lastSample;
    private long activity;
    private long frameBalance;
    private boolean greeted;
    private boolean toldStalled;
    /** Whether the launcher has heard of other threads, and so may have let a deadlock go on. */
    private boolean toldOfOthers;

    private @Nullable OtherThreads threads;
    private Set<Long> asleep = Set.of();

    Watch(Engine engine, Thread mainThread, Set<Thread> job, @Nullable StatusLine launcher) {
        this.job = job;
        this.engine = engine;
        this.mainThread = mainThread;
        this.launcher = launcher;
    }

    /** Whether no launcher asks for the rank's state. */
    boolean isAlone() {
        return launcher == null;
    }

    synchronized OtherThreads threads() {
        if (threads == null) {
            threads = new OtherThreads(mainThread, job);
        }
        return threads;
    }

    /** Under the lock: a number that grows whenever the rank sends, receives or falls asleep. */
    static long activityOf(Engine engine) {
        long sum = engine.progress.sleeps;
        for (Peer peer : engine.peers) {
            sum += peer == null ? 0 : peer.framesSent + peer.framesReceived;
        }
        return sum;
    }

    /** Under the lock: the ids of the threads that sleep in a wait. */
    static Set<Long> sleepersOf(Engine engine) {
        Set<Long> ids = new HashSet<>();
        for (Thread thread : engine.progress.sleepers.keySet()) {
            ids.add(thread.threadId());
        }
        return ids;
    }

    /** Keeps jmpiexec informed; under any other launcher, reports a long wait itself. */
    synchronized void tick() {
        if (launcher != null && !greeted) {
            greeted = true;
            launcher.tell(false);
        }
        if (launcher == null || !launcher.isCut()) {
            lastContact = System.nanoTime();
        } else if (System.nanoTime() - lastContact > ORPHAN_NANOS) {
            engine.abort("the launcher has died");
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
        if (launcher != null
                && stalled
                && toldStalled
                && toldOfOthers
                && !threads().count(asleep).others()) {
            stalled = false; // for one tick, so that the launcher looks again
        }
        toldOfOthers &= stalled;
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
        RankReport report = engine.locked(() -> new RankReport(engine));
        boolean stalled = hasStalledFor(STALL_NANOS);
        toldOfOthers = stalled && threads().count(asleep).others();
        return new RankState(
                stalled,
                activity,
                frameBalance,
                engine.checks != null,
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
        engine.lock.lock();
        try {
            lastSample = System.nanoTime();
            if (!engine.isHealthy() || !isBlocked()) {
                lastMove = lastSample;
                return;
            }
            frameBalance = 0;
            for (Peer peer : engine.peers) {
                if (peer != null
                        && !peer.transport.equals(engine.transports.getFirst())
                        && !peer.transport.hasLeft(peer.rank)) {
                    frameBalance += peer.framesSent - peer.framesReceived;
                }
            }
            asleep = sleepersOf(engine);
            long now = activityOf(engine);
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
        if (!progress.isAsleep() || Closing.mayThrow(engine)) {
            return false;
        }
        Thread.State main = mainThread.getState();
        if (!progress.sleepers.containsKey(mainThread)
                && (main == Thread.State.RUNNABLE || main == Thread.State.TIMED_WAITING)) {
            return false;
        }
        boolean needsPeer = false;
        for (Progress.Wait wait : progress.sleepers.values()) {
            needsPeer |= !isLocalWork(wait.operation());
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
