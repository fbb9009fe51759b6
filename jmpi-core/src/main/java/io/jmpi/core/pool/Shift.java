package io.jmpi.core.pool;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.core.codec.Encoded;
import io.jmpi.core.codec.ObjectCaller;
import io.jmpi.core.progress.Progress;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * A worker rank's time in {@code open}. A daemon thread, the <em>runner</em>, receives, runs and answers the tasks, so that a
 * stuck one can be left behind. The program's thread acts on signals. It parks outside the engine, where it would look
 * deadlocked while a task computes, and with no time limit, which would hide a real deadlock.
 */
final class Shift {
    /** For an interrupted task to clean up. */
    private static final Duration PATIENCE = Duration.ofSeconds(1);

    private static final long POLL_NANOS = 20_000_000;

    private final ObjectCaller caller;
    private final Worker<?, ?> worker;
    private final Thread opener = Thread.currentThread();
    private final Thread runner;

    /** Whether no helper takes signals while a task computes. */
    private final boolean unassisted;

    /** Whether the runner has an order. Kept only if {@link #unassisted}. */
    private volatile boolean polls;

    /** What has ended the runner. */
    private volatile @Nullable Throwable failure;

    private boolean interruptDeferred;

    Shift(ObjectCaller caller, Worker<?, ?> worker) {
        this.caller = caller;
        this.worker = worker;
        unassisted = caller.context().engine.progress.mode == Progress.Mode.NONE;
        runner = Thread.ofPlatform().daemon().name("jmpi-pool-worker").unstarted(this::answerOrders);
    }

    /** Returns once the manager has closed the pool. */
    void serve() {
        runner.start();
        try {
            for (long turn = awaitSignal(); turn != PoolProtocol.ALL_TURNS; turn = awaitSignal()) {
                worker.giveUp(turn);
            }
        } finally {
            PoolProtocol.hangUp(caller.context());
            worker.giveUp(PoolProtocol.ALL_TURNS);
            awaitRunner();
            if (interruptDeferred) {
                opener.interrupt();
            }
        }
    }

    private void answerOrders() {
        try {
            while (true) {
                Encoded order = PoolProtocol.receive(caller, PoolProtocol.MANAGER);
                Encoded answer = order.mark() == PoolProtocol.ROLL_CALL ? order : run(order);
                PoolProtocol.send(caller, answer, PoolProtocol.MANAGER);
            }
        } catch (RuntimeException | Error e) {
            failure = e;
            wakeOpener();
        }
    }

    private Encoded run(Encoded order) {
        if (unassisted) {
            polls = true;
            wakeOpener();
        }
        Encoded answer = worker.ask(order);
        polls = false;
        return answer;
    }

    private void wakeOpener() {
        LockSupport.unpark(opener);
    }

    private long awaitSignal() {
        Signal signal = Signal.expect(caller, this::wakeOpener);
        while (!signal.isOver() && !hasManagerGone()) {
            rest();
        }
        return signal.finish();
    }

    /** If so, its last signal tells whether it closed the pool first. Throws any other failure of the runner. */
    private boolean hasManagerGone() {
        return switch (failure) {
            case null -> false;
            case MpiException e
            when e.errorClass() == ErrorClass.PROC_ABORTED || e.errorClass() == ErrorClass.PROC_FAILED -> true;
            case RuntimeException e -> throw e;
            case Throwable e -> throw (Error) e;
        };
    }

    private void rest() {
        if (polls) {
            LockSupport.parkNanos(this, POLL_NANOS);
        } else {
            LockSupport.park(this);
        }
        boolean interrupted = Thread.interrupted();
        if (interrupted) {
            interruptDeferred = true;
            worker.interrupt();
        }
        // A job of threads that fails ends no receive, but interrupts its ranks. The poll then throws.
        if (polls || interrupted) {
            caller.context().poll(caller.name());
        }
    }

    private void awaitRunner() {
        try {
            var _ = runner.join(PATIENCE);
        } catch (InterruptedException e) {
            interruptDeferred = true;
        }
    }
}
