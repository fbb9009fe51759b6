package io.jmpi.core.progress;

import io.jmpi.core.transport.Effort;
import io.jmpi.core.transport.Transport;

/**
 * The thread that sleeps on one transport and makes progress while no caller does. It never polls: it runs until a step
 * finds nothing, and goes back to sleep.
 */
final class Helper extends ProgressThread {
    /** No transport says when it has room again, so a backlog is retried, at growing intervals. */
    private static final long FIRST_RETRY_NANOS = 20_000;

    private static final long UNTIL_WOKEN_NANOS = 3_600_000_000_000L;
    private static final long DROWSY_NANOS = 1_000_000_000;

    /** The tick of a rank that has slept for that long. Any frame wakes its helper, so only the watch needs ticks. */
    private static final long SLOW_TICK_NANOS = 250_000_000;

    /** Tests set {@code io.jmpi.tick=off}, so that a lost wake-up hangs them instead of costing a tick. */
    private static final boolean TICKS = !"off".equals(System.getProperty("io.jmpi.tick"));

    private final Transport transport;
    private final boolean ticks;
    private long retryNanos = FIRST_RETRY_NANOS;
    private long sleepsSeen;
    private long asleepSince;

    Helper(Engine engine, Transport transport, int number, Runnable tick) {
        super(engine, "jmpi-helper-" + engine.protocol.rank + "-" + number, tick);
        this.transport = transport;
        ticks = TICKS && number == 0;
    }

    @Override
    void work() {
        engine.scheduler.onHelperStart();
        for (long sleepNanos = ticks ? TICK_NANOS : UNTIL_WOKEN_NANOS;
                !stopped;
                sleepNanos = engine.takeTurn(this, true)) {
            transport.block(sleepNanos);
            if (ticks) {
                tick();
            }
        }
    }

    @Override
    void rouse() {
        transport.wake();
    }

    private long nanosToNextTick() {
        Progress progress = engine.progress;
        long now = engine.scheduler.nanoTime();
        if (!progress.hasSleepers() || progress.sleeps() != sleepsSeen) {
            sleepsSeen = progress.sleeps();
            asleepSince = now;
        }
        return now - asleepSince > DROWSY_NANOS ? SLOW_TICK_NANOS : TICK_NANOS;
    }

    /** Returns how long to sleep next. */
    @Override
    long turn() {
        Progress progress = engine.progress;

        while (progress.needsHelper() && !stopped && engine.health.isSound()) {
            if (engine.advance(progress.hasSleepers() ? Effort.WAITING : Effort.HELPING) > 0) {
                retryNanos = FIRST_RETRY_NANOS;
            } else if (progress.pollers > 0 || progress.watchWhileAway()) {
                break;
            }
            if (ticks && isTickDue()) {
                return 0;
            }
            if (engine.isLockWanted()) {
                engine.yieldUnlocked();
            }
        }
        // Not while the rank closes: then that thread reads them, and the helper would wake itself without end.
        if (TICKS && engine.protocol.notes.hasArrived() && engine.health.isSound() && engine.closer() == null) {
            engine.transports.getFirst().wake(); // that one's helper reads them
        }
        progress.helperRetries = progress.needsHelper() && engine.protocol.hasBacklog();
        if (!progress.helperRetries) {
            retryNanos = FIRST_RETRY_NANOS;
            return ticks ? nanosToNextTick() : UNTIL_WOKEN_NANOS;
        }
        retryNanos = Math.min(TICK_NANOS, retryNanos + retryNanos / 4);
        return retryNanos;
    }
}
