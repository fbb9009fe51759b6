package io.jmpi.core.engine;

import io.jmpi.ErrorClass;
import java.util.concurrent.locks.LockSupport;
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
    volatile boolean failed;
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
        } catch (RuntimeException e) {
            failed = true;
            Failure why = new Failure(ErrorClass.OTHER, -1, "the progress thread failed: " + e, e);
            engine.runLocked(() -> engine.failLocked(why));
        } catch (Error e) {
            failed = true;
            engine.fatal = e;
            wakeWaiters();
        }
    }

    /** Failing the engine takes memory, and a full heap may have room again later. */
    private void wakeWaiters() {
        while (!stopped) {
            engine.lock.lock();
            try {
                engine.exit();
                return;
            } catch (Error e) {
                engine.lock.unlock();
                LockSupport.parkNanos(TICK_NANOS);
            }
        }
    }

    /** For a handler under the lock, which no other thread may take for sound afterwards. */
    final void onError(Error error) {
        failed = true;
        engine.fatal = error;
    }

    /** Without the lock. Does the periodic work if it is due. Of an engine's threads, only one should call it. */
    final void tick() {
        long now = System.nanoTime();
        if (now - lastTick < TICK_NANOS && !engine.notes.hasArrived()) {
            return;
        }
        lastTick = now;
        if (lookout == null) {
            lookout = new Lookout(engine);
        }
        if (look(lookout, now)) {
            lookout.countThreads();
            look(lookout, now);
        }
        lookout.printWarnings();
        engine.tick();
    }

    private boolean look(Lookout with, long now) {
        engine.lock.lock();
        try {
            boolean needsCensus = engine.isHealthy() && with.look(now);
            engine.exit();
            return needsCensus;
        } catch (RuntimeException e) {
            engine.exit();
            throw e;
        } catch (Error e) {
            onError(e);
            engine.lock.unlock();
            throw e;
        }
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
