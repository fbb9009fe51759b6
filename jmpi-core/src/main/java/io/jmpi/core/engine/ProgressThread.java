package io.jmpi.core.engine;

import io.jmpi.ErrorClass;
import org.jspecify.annotations.Nullable;

/** A thread that makes progress while no caller does. */
abstract class ProgressThread extends Thread {
    /** How often it looks up unasked, for what is too rare to watch for: a cancellation, or a peer that has left. */
    static final long TICK_NANOS = 50_000_000;

    /** The same for a rank that has slept for a while. Any frame wakes its helper, so only the watch needs ticks. */
    static final long SLOW_TICK_NANOS = 250_000_000;

    /** Tests set {@code io.jmpi.tick=off}, so that a lost wake-up hangs them instead of costing a tick. */
    static final boolean TICKS = !"off".equals(System.getProperty("io.jmpi.tick"));

    final Engine engine;
    volatile boolean stopped;
    private long lastTick = System.nanoTime();

    /** Made at the first tick, so that start-up does not load it. */
    private @Nullable Lookout lookout;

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

    /** Without the lock. Does the periodic work if it is due. Of an engine's threads, only one should call it. */
    final void tick() {
        long now = System.nanoTime();
        if (now - lastTick < TICK_NANOS) {
            return;
        }
        lastTick = now;
        if (lookout == null) {
            lookout = new Lookout(engine);
        }
        engine.lock.lock();
        try {
            if (engine.isHealthy()) {
                lookout.look(now);
            }
        } finally {
            engine.exit();
        }
        engine.tick();
    }

    final boolean isTickDue() {
        return System.nanoTime() - lastTick >= TICK_NANOS;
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
