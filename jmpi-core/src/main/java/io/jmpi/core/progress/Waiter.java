package io.jmpi.core.progress;

import io.jmpi.ErrorClass;
import io.jmpi.core.protocol.Operation;
import io.jmpi.core.transport.Effort;
import io.jmpi.spi.Failure;

/** Makes progress until an operation is over: it spins briefly, then yields, and then sleeps until it is woken. */
final class Waiter {
    /** Idle polls between looks at the clock, unless a transport does the spinning. */
    private static final int POLLS_PER_ROUND = 16;

    private static final long SPIN_NANOS = 20_000;

    /** A yield that takes longer has let another thread run. */
    private static final long LONELY_YIELD_NANOS = 2_000;

    /** Long against the cost of being woken, so that sleeping adds only a few percent to any wait. */
    private static final long YIELD_NANOS = 2_000_000;

    private static final long LONGEST_LINGER_NANOS = 500_000;

    private final Engine engine;
    private final Health health;
    private final Progress progress;
    private final Scheduler scheduler;
    private final boolean alwaysCrowded;
    private final Yields yields;

    /** Whether another thread wants this core, so that spinning would only delay it. Perhaps it is the peer. */
    boolean crowded;

    Waiter(Engine engine) {
        this.engine = engine;
        health = engine.health;
        progress = engine.progress;
        scheduler = engine.scheduler;
        alwaysCrowded = scheduler.isCrowded();
        crowded = alwaysCrowded;
        yields = new Yields(scheduler.isThrottled());
    }

    /** Called with the lock, and returns with it when the operation is over or the time is up. */
    void await(Operation operation, boolean interruptible, long timeoutNanos) {
        health.require(operation);
        progress.pollers++;
        try {
            progress.attend();
            awaitAttending(operation, interruptible, timeoutNanos);
        } finally {
            progress.pollers--;
        }
    }

    /** Polls until something happens, or a few times. Returns whether the operation is over. */
    private boolean pollRound(Operation operation) {
        for (int polls = POLLS_PER_ROUND; engine.advance(Effort.WAITING) == 0; ) {
            if (crowded || progress.idlesOnNetwork || progress.canLinger() || --polls == 0) {
                break;
            }
            Thread.onSpinWait();
        }
        return operation.isOver();
    }

    private void awaitAttending(Operation operation, boolean interruptible, long timeoutNanos) {
        Thread thread = Thread.currentThread();
        boolean interruptDeferred = false;
        long start = scheduler.nanoTime();
        long lastWork = start;
        long workSeen = progress.workDone;
        long yieldNanos = 0;
        try {
            while (!operation.isOver()) {
                health.require(operation);
                boolean over = pollRound(operation);
                if (yieldNanos > 0 && workSeen != progress.workDone) {
                    yields.noteLast(yieldNanos, scheduler.nanoTime());
                }
                yieldNanos = 0;
                if (over) {
                    return;
                }
                long now = scheduler.nanoTime();
                if (now - start >= timeoutNanos) {
                    progress.onPolled(operation);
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
                boolean shouldSleep = brief
                        ? now - start > SPIN_NANOS
                        : idle > SPIN_NANOS && !yields.pay(now) && !progress.canLinger();
                if (idle > YIELD_NANOS || (shouldSleep && !worked)) {
                    interruptDeferred |= !interruptible && Thread.interrupted();
                    long left = timeoutNanos == Engine.FOREVER ? Engine.FOREVER : timeoutNanos - (now - start);
                    sleep(operation, interruptible, left);
                    lastWork = scheduler.nanoTime();
                } else if (!worked && progress.canLinger()) {
                    // What another thread of this rank completes is seen only afterwards, so this stays short against
                    // the wait so far.
                    long nanos = Math.min(
                            Math.clamp(idle / 2, SPIN_NANOS, LONGEST_LINGER_NANOS), timeoutNanos - (now - start));
                    int spinNanos = crowded || idle > SPIN_NANOS ? 0 : (int) SPIN_NANOS;
                    crowded = engine.lingerUnlocked(spinNanos, (int) nanos) || alwaysCrowded;
                } else if (engine.isLockWanted() || (!worked && (crowded || idle > SPIN_NANOS) && yields.pay(now))) {
                    engine.yieldUnlocked();
                    yieldNanos = scheduler.nanoTime() - now;
                    crowded = alwaysCrowded || yieldNanos > LONELY_YIELD_NANOS;
                }
            }
        } finally {
            if (interruptDeferred) {
                thread.interrupt();
            }
        }
    }

    private void sleep(Operation operation, boolean interruptible, long nanos) {
        var sleeper = new Progress.Sleeper(
                Thread.currentThread(), operation, interruptible, nanos != Engine.FOREVER, scheduler);
        operation.addCallback(sleeper);
        progress.addSleeper(sleeper);
        progress.pollers--;
        try {
            progress.handOver();
            if (!operation.isOver() && health.isSound()) {
                engine.parkUnlocked(operation, nanos);
            }
        } finally {
            progress.pollers++;
            progress.removeSleeper(sleeper);
            operation.removeCallback(sleeper);
        }
        if (health.isSound()) {
            progress.attend();
        }
    }
}
