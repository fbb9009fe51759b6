package io.jmpi.core.progress;

import io.jmpi.ErrorClass;
import io.jmpi.spi.Failure;
import java.util.concurrent.locks.LockSupport;

/** A thread that makes progress while no caller does. */
public abstract class ProgressThread extends Thread {
    /** How often it looks up unasked, for what is too rare to watch for: a cancellation, or a peer that has left. */
    public static final long TICK_NANOS = 50_000_000;

    final Engine engine;
    volatile boolean stopped;

    private final Runnable tick;
    private long lastTick;

    ProgressThread(Engine engine, String name, Runnable tick) {
        super(name);
        this.engine = engine;
        this.tick = tick;
        lastTick = engine.scheduler.nanoTime();
        setDaemon(true);
        LockSupport.unpark(null); // only initializes the class, which the first sleep must not do: see tick
    }

    /** Returns once {@link #stopped} is set. */
    abstract void work();

    /** What it does with the lock, in {@link Engine#takeTurn}. */
    abstract long turn();

    /** Makes {@link #work} look at {@link #stopped}. */
    abstract void rouse();

    @Override
    public final void run() {
        try {
            work();
        } catch (RuntimeException e) {
            Failure why = new Failure(ErrorClass.OTHER, -1, "the progress thread failed: " + e, e);
            engine.runLocked(() -> engine.fail(why));
        } catch (Error e) {
            engine.health.helperFailed = true;
            engine.health.fatal = e;
            // Failing the rank takes memory, and a full heap may have room again later.
            while (!stopped && !engine.tryFailForError()) {
                engine.scheduler.park(this, TICK_NANOS);
            }
        }
    }

    /**
     * Without the lock. Does the periodic work if it is due. Of an engine's threads, only one should call it. While the rank is idle,
     * that work must link no lambda and run no static initializer: if the heap is full just then, the JVM throws a linkage error,
     * and again at every later try.
     */
    final void tick() {
        if (isTickDue() || engine.protocol.notes.hasArrived()) {
            lastTick = engine.scheduler.nanoTime();
            try {
                tick.run();
            } catch (OutOfMemoryError e) {
                // Outside the lock the engine is whole, and the program may recover. The next tick tries again.
                if (engine.health.fatal != null) {
                    throw e;
                }
            }
        }
    }

    final boolean isTickDue() {
        return engine.scheduler.nanoTime() - lastTick >= TICK_NANOS;
    }

    /** Without the lock. Returns once the thread has ended. */
    final void finish() {
        stopped = true;
        rouse();
        engine.scheduler.join(this);
    }
}
