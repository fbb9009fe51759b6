package io.jmpi.core.progress;

import java.util.concurrent.atomic.AtomicInteger;

/**
 * The lock over all of an engine's state: one compare-and-set to take, and a plain store to release. It is held for
 * bounded steps only, so contenders spin, yield and nap instead of queueing. Not reentrant. Only {@link Engine} uses it.
 */
final class EngineLock {
    private static final long NAP_NANOS = 20_000;
    private static final int TRIES_BEFORE_SUSPICION = 2_000;
    private static final int TRIES_AFTER_AN_ERROR = 10_000;

    // Not VarHandles, each use of which takes the interpreter a microsecond.
    private final AtomicInteger held = new AtomicInteger();
    private final AtomicInteger contenders = new AtomicInteger();

    /** Whether several of the program's threads have had to wait for it. Only a hint. */
    boolean shared;

    private long lastContender;

    private final Health health;
    private final Scheduler scheduler;

    EngineLock(Health health, Scheduler scheduler) {
        this.health = health;
        this.scheduler = scheduler;
    }

    void lock() {
        if (!held.compareAndSet(0, 1)) {
            contend();
        }
    }

    /** For a thread that has only polling to do: gives the contenders a moment to go first. */
    void lockAfterOthers() {
        for (int spins = 0; spins < 256 && isWanted() && !isHeld(); spins++) {
            Thread.onSpinWait();
        }
        lock();
    }

    void unlock() {
        held.lazySet(0);
    }

    boolean tryLock() {
        return held.get() == 0 && held.compareAndSet(0, 1);
    }

    boolean isHeld() {
        return held.get() != 0;
    }

    /** Whether another thread waits for the lock, so that a holder that only polls should step aside. */
    boolean isWanted() {
        return contenders.get() != 0;
    }

    private void contend() {
        noteContender(Thread.currentThread());
        contenders.incrementAndGet();
        try {
            awaitTurn();
        } finally {
            contenders.decrementAndGet();
        }
    }

    private void awaitTurn() {
        for (int tries = 0; !tryLock(); tries++) {
            if (tries < 64) {
                Thread.onSpinWait();
            } else if (tries < 256) {
                scheduler.yieldCore();
            } else if (tries == TRIES_BEFORE_SUSPICION && isInsideARecord()) {
                throw new IllegalStateException(
                        "a record's constructor or accessor may not call jmpi while jmpi moves it");
            } else if (health.fatal == null || tries < TRIES_AFTER_AN_ERROR) {
                scheduler.park(this, NAP_NANOS);
            } else {
                break; // the holder had no stack left to unlock with, and all that is left to do is to fail
            }
        }
    }

    private void noteContender(Thread thread) {
        if (!(thread instanceof ProgressThread)) {
            shared |= lastContender != 0 && lastContender != thread.threadId();
            lastContender = thread.threadId();
        }
    }

    /** That is the only code of the program's that runs under the lock, so this thread may be waiting for itself. */
    private static boolean isInsideARecord() {
        return StackWalker.getInstance()
                .walk(frames -> frames.anyMatch(frame -> frame.getClassName().equals("io.jmpi.datatype.RecordType")));
    }
}
