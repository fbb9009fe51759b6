package io.jmpi.core.engine;

import io.jmpi.ErrorClass;
import io.jmpi.core.transport.Effort;
import io.jmpi.core.transport.Transport;

/**
 * The thread that sleeps on one transport and makes progress while no caller does. It never polls: it runs until a step
 * finds nothing, and goes back to sleep.
 */
final class Helper extends Thread {
    /** How often it looks up unasked, for what is too rare to watch for: a cancellation, or a peer that has left. */
    private static final long TICK_NANOS = 50_000_000;

    /** No transport says when it has room again, so a backlog is retried, at growing intervals. */
    private static final long FIRST_RETRY_NANOS = 20_000;

    private final Engine engine;
    private final Transport transport;
    private volatile boolean stopped;
    private long retryNanos = FIRST_RETRY_NANOS;
    private long lastSweep = System.nanoTime();

    Helper(Engine engine, Transport transport, String name) {
        super(name);
        this.engine = engine;
        this.transport = transport;
        setDaemon(true);
    }

    @Override
    public void run() {
        try {
            for (long sleepNanos = TICK_NANOS; !stopped; sleepNanos = help()) {
                transport.block(sleepNanos);
            }
        } catch (RuntimeException | Error e) {
            engine.fail(new Failure(ErrorClass.OTHER, -1, "the progress thread failed: " + e, e));
        }
    }

    /** Returns how long to sleep next. */
    @SuppressWarnings("ThreadPriorityCheck")
    private long help() {
        Progress progress = engine.progress;
        engine.lock.lock();
        try {
            while (progress.pollers == 0 && !stopped && engine.isHealthy()) {
                if (progress.step(progress.sleepers.isEmpty() ? Effort.HELPING : Effort.WAITING) > 0) {
                    retryNanos = FIRST_RETRY_NANOS;
                } else if (!sweep() && (progress.pollers > 0 || progress.watchWhileAway())) {
                    break;
                }
                if (engine.lock.isWanted()) {
                    engine.lock.unlock();
                    Thread.yield();
                    engine.lock.lockAfterOthers();
                }
            }
            progress.helperRetries = progress.pollers == 0 && engine.outbound.hasBacklog();
            if (!progress.helperRetries) {
                retryNanos = FIRST_RETRY_NANOS;
                return TICK_NANOS;
            }
            retryNanos = Math.min(TICK_NANOS, retryNanos + retryNanos / 4);
            return retryNanos;
        } finally {
            engine.lock.unlock();
        }
    }

    /** Returns whether it was time to. */
    private boolean sweep() {
        long now = System.nanoTime();
        if (now - lastSweep < TICK_NANOS) {
            return false;
        }
        lastSweep = now;
        Departures.sweep(engine);
        return true;
    }

    /** Without the lock. Returns once the thread has ended. */
    void finish() {
        stopped = true;
        transport.wake();
        boolean interrupted = false;
        while (isAlive()) {
            try {
                join();
            } catch (InterruptedException e) {
                interrupted = true;
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
