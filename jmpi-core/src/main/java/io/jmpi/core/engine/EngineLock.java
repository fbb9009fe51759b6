package io.jmpi.core.engine;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.locks.LockSupport;

/**
 * The lock over all of an engine's state: one compare-and-set to take, and a plain store to release. It is held for
 * bounded steps only, so contenders spin, yield and nap instead of queueing. Not reentrant.
 */
final class EngineLock {
    /** Naps of 20 µs or more. */
    private static final int TRIES_BEFORE_SUSPICION = 2_000;

    private static final int TRIES_AFTER_AN_ERROR = 10_000;

    private static final VarHandle HELD;
    private static final VarHandle CONTENDERS;

    static {
        try {
            HELD = MethodHandles.lookup().findVarHandle(EngineLock.class, "held", int.class);
            CONTENDERS = MethodHandles.lookup().findVarHandle(EngineLock.class, "contenders", int.class);
        } catch (ReflectiveOperationException e) {
            throw new ExceptionInInitializerError(e);
        }
    }

    private final Engine engine;
    private volatile int held;
    private volatile int contenders;

    EngineLock(Engine engine) {
        this.engine = engine;
    }

    void lock() {
        if (!HELD.compareAndSet(this, 0, 1)) {
            contend();
        }
    }

    /** For a thread that has only polling to do: gives the contenders a moment to go first. */
    void lockAfterOthers() {
        for (int spins = 0; spins < 256 && contenders != 0 && held == 0; spins++) {
            Thread.onSpinWait();
        }
        lock();
    }

    void unlock() {
        HELD.setRelease(this, 0);
    }

    boolean tryLock() {
        return held == 0 && HELD.compareAndSet(this, 0, 1);
    }

    /** That is the only code of the program's that runs under the lock, so this thread may be waiting for itself. */
    private static boolean isInsideARecord() {
        return StackWalker.getInstance()
                .walk(frames -> frames.anyMatch(frame -> frame.getClassName().equals("io.jmpi.datatype.RecordType")));
    }

    /** Whether another thread waits for the lock, so that a holder that only polls should step aside. */
    boolean isWanted() {
        return contenders != 0;
    }

    @SuppressWarnings("ThreadPriorityCheck") // the holder may be waiting for this core
    private void contend() {
        CONTENDERS.getAndAdd(this, 1);
        for (int tries = 0; !tryLock(); tries++) {
            if (tries < 64) {
                Thread.onSpinWait();
            } else if (tries < 256) {
                Thread.yield();
            } else if (tries == TRIES_BEFORE_SUSPICION && isInsideARecord()) {
                CONTENDERS.getAndAdd(this, -1);
                throw new IllegalStateException(
                        "a record's constructor or accessor may not call jmpi while jmpi moves it");
            } else if (engine.fatal == null || tries < TRIES_AFTER_AN_ERROR) {
                LockSupport.parkNanos(20_000);
            } else {
                break; // the holder had no stack left to unlock with, and all that is left to do is to fail
            }
        }
        CONTENDERS.getAndAdd(this, -1);
    }
}
