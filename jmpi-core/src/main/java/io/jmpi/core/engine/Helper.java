package io.jmpi.core.engine;

import io.jmpi.core.shm.Host;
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

    private final Transport transport;
    private final Host host;
    private final boolean ticks;
    private long retryNanos = FIRST_RETRY_NANOS;
    private long sleepsSeen;
    private long asleepSince;

    Helper(Engine engine, Transport transport, Host host, String name) {
        super(engine, name);
        this.transport = transport;
        this.host = host;
        ticks = TICKS && transport.equals(engine.transports.getFirst());
    }

    @Override
    void work() {
        host.makeThreadPrompt();
        for (long sleepNanos = ticks ? TICK_NANOS : UNTIL_WOKEN_NANOS; !stopped; sleepNanos = help()) {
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
        long now = System.nanoTime();
        if (progress.sleepers.isEmpty() || progress.sleeps != sleepsSeen) {
            sleepsSeen = progress.sleeps;
            asleepSince = now;
        }
        return now - asleepSince > DROWSY_NANOS ? SLOW_TICK_NANOS : TICK_NANOS;
    }

    /** Returns how long to sleep next. */
    @SuppressWarnings("ThreadPriorityCheck")
    private long help() {
        Progress progress = engine.progress;
        engine.lock.lock();
        try {
            while (progress.needsHelper() && !stopped && engine.isHealthy()) {
                if (progress.step(progress.sleepers.isEmpty() ? Effort.HELPING : Effort.WAITING) > 0) {
                    retryNanos = FIRST_RETRY_NANOS;
                } else if (progress.pollers > 0 || progress.watchWhileAway()) {
                    break;
                }
                if (ticks && isTickDue()) {
                    return 0;
                }
                if (engine.lock.isWanted()) {
                    engine.lock.unlock();
                    Thread.yield();
                    engine.lock.lockAfterOthers();
                }
            }
            if (TICKS && engine.notes.hasArrived() && engine.isHealthy()) {
                engine.transports.getFirst().wake(); // that one's helper reads them
            }
            progress.helperRetries = progress.needsHelper() && engine.outbound.hasBacklog();
            if (!progress.helperRetries) {
                retryNanos = FIRST_RETRY_NANOS;
                return ticks ? nanosToNextTick() : UNTIL_WOKEN_NANOS;
            }
            retryNanos = Math.min(TICK_NANOS, retryNanos + retryNanos / 4);
            return retryNanos;
        } catch (Error e) {
            onError(e);
            throw e;
        } finally {
            engine.lock.unlock();
        }
    }
}
