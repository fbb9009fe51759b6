package io.jmpi.core.engine;

import io.jmpi.ErrorClass;
import io.jmpi.core.transport.Effort;
import java.util.concurrent.locks.LockSupport;

/** Makes progress until an operation is over: it spins briefly, then yields, and then sleeps until it is woken. */
final class Waiter {
    static final long FOREVER = Long.MAX_VALUE;

    /** Idle polls between looks at the clock. */
    private static final int POLLS_PER_ROUND = 16;

    private static final long SPIN_NANOS = 20_000;

    /** A yield that takes longer has let another thread run. */
    private static final long LONELY_YIELD_NANOS = 2_000;

    /** Long against the cost of being woken, so that sleeping adds only a few percent to any wait. */
    private static final long YIELD_NANOS = 2_000_000;

    private final Engine engine;
    private final EngineLock lock;
    private final Progress progress;
    private final boolean alwaysCrowded;

    /** Whether another thread wants this core, so that spinning would only delay it. Perhaps it is the peer. */
    private boolean crowded;

    Waiter(Engine engine, EngineLock lock, Progress progress, boolean crowded) {
        this.engine = engine;
        this.lock = lock;
        this.progress = progress;
        this.crowded = crowded;
        alwaysCrowded = crowded;
    }

    /** Only a hint, so it may be read without the lock. */
    boolean isCrowded() {
        return crowded;
    }

    /** Called with the lock, and returns with it when the operation is over or the time is up. */
    void await(Operation operation, boolean interruptible, long timeoutNanos) {
        progress.pollers++;
        try {
            progress.attend();
            if (timeoutNanos != FOREVER || !pollRound(operation)) {
                awaitLonger(operation, interruptible, timeoutNanos);
            }
        } finally {
            progress.pollers--;
        }
    }

    /** Polls until something happens, or a few times. Returns whether the operation is over. */
    private boolean pollRound(Operation operation) {
        for (int idle = 0; !operation.isOver(); ) {
            if (progress.step(Effort.WAITING) > 0) {
                return operation.isOver();
            }
            if (crowded || ++idle == POLLS_PER_ROUND) {
                return false;
            }
            Thread.onSpinWait();
        }
        return true;
    }

    @SuppressWarnings("ThreadPriorityCheck") // the peer may be waiting for this core
    private void awaitLonger(Operation operation, boolean interruptible, long timeoutNanos) {
        Thread thread = Thread.currentThread();
        boolean interruptDeferred = false;
        long start = System.nanoTime();
        long lastWork = start;
        long workSeen = progress.workDone;
        try {
            while (!operation.isOver()) {
                engine.checkHealthy(operation);
                if (pollRound(operation)) {
                    return;
                }
                long now = System.nanoTime();
                if (now - start >= timeoutNanos) {
                    return;
                }
                if (interruptible && thread.isInterrupted()) {
                    throw operation.exception(new Failure(ErrorClass.INTERRUPTED, -1, "the wait was interrupted"));
                }
                boolean worked = workSeen != progress.workDone;
                if (worked) {
                    workSeen = progress.workDone;
                    lastWork = now;
                    progress.attend();
                }
                long idle = now - lastWork;
                // One poller is enough, and a virtual thread has a carrier to give up.
                boolean brief = progress.pollers > 1 || thread.isVirtual();
                if (idle > YIELD_NANOS || (brief && now - start > SPIN_NANOS && !worked)) {
                    interruptDeferred |= !interruptible && Thread.interrupted();
                    sleep(
                            operation,
                            thread,
                            interruptible,
                            timeoutNanos == FOREVER ? FOREVER : timeoutNanos - (now - start));
                    lastWork = System.nanoTime();
                } else if (lock.isWanted() || (!worked && (crowded || idle > SPIN_NANOS))) {
                    lock.unlock();
                    Thread.yield();
                    lock.lockAfterOthers();
                    crowded = alwaysCrowded || System.nanoTime() - now > LONELY_YIELD_NANOS;
                }
            }
        } finally {
            if (interruptDeferred) {
                thread.interrupt();
            }
        }
    }

    private void sleep(Operation operation, Thread thread, boolean interruptible, long nanos) {
        operation.addSleeper(thread);
        progress.sleepers.put(thread, new Progress.Wait(operation, interruptible, nanos != FOREVER));
        progress.sleeps++;
        progress.pollers--;
        try {
            progress.handOver();
            if (!operation.isOver() && engine.isHealthy()) {
                lock.unlock();
                try {
                    if (nanos == FOREVER) {
                        LockSupport.park(operation); // OtherThreads tells by the state that no timer wakes it
                    } else {
                        LockSupport.parkNanos(operation, nanos);
                    }
                } finally {
                    lock.lock();
                }
            }
        } finally {
            progress.pollers++;
            progress.sleepers.remove(thread);

            operation.removeSleeper(thread);
        }
        if (engine.isHealthy()) {
            progress.attend();
        }
    }
}
