package io.jmpi.core.engine;

import io.jmpi.ErrorClass;

/** A thread that makes progress while no caller does. */
abstract class ProgressThread extends Thread {
    /** How often it looks up unasked, for what is too rare to watch for: a cancellation, or a peer that has left. */
    static final long TICK_NANOS = 50_000_000;

    final Engine engine;
    volatile boolean stopped;
    private long lastSweep = System.nanoTime();

    ProgressThread(Engine engine, String name) {
        super(name);
        this.engine = engine;
        setDaemon(true);
    }

    /** Returns once {@link #stopped} is set. */
    abstract void work();

    /** Makes {@link #work} look at {@link #stopped}. */
    abstract void rouse();

    @Override
    public final void run() {
        try {
            work();
        } catch (RuntimeException | Error e) {
            engine.fail(new Failure(ErrorClass.OTHER, -1, "the progress thread failed: " + e, e));
        }
    }

    /** Under the lock. Looks for peers that have left, and returns whether it was time to. */
    final boolean sweep() {
        long now = System.nanoTime();
        if (now - lastSweep < TICK_NANOS) {
            return false;
        }
        lastSweep = now;
        Departures.sweep(engine);
        return true;
    }

    /** Without the lock. Returns once the thread has ended. */
    final void finish() {
        stopped = true;
        rouse();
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
