package io.jmpi.core.pool;

import io.jmpi.Codec;
import io.jmpi.TaskPool;
import io.jmpi.core.codec.Encoded;
import io.jmpi.core.codec.ObjectCaller;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** Runs tasks on the thread that asks. The monitor keeps the interrupt for one task from reaching the next. */
final class Worker<T extends @Nullable Object, R extends @Nullable Object> implements WorkerLink {
    private final ObjectCaller caller;
    private final TaskPool.Task<T, R> task;
    private final Codec<T> inputs;
    private final Codec<R> results;

    private long turn;

    /** It may be ahead of {@link #turn}, since a signal can overtake its task. */
    private long givenUpTo;

    private @Nullable Thread running;

    Worker(ObjectCaller caller, TaskPool.Task<T, R> task, Codec<T> inputs, Codec<R> results) {
        this.caller = caller;
        this.task = task;
        this.inputs = inputs;
        this.results = results;
    }

    @Override
    public int rank() {
        return caller.context().rank();
    }

    @Override
    public Encoded ask(Encoded order) {
        try {
            beginTurn();
            return Encoded.of(caller, PoolProtocol.RESULT, task.apply(order.decode(caller, true, inputs)), results);
        } catch (Throwable e) {
            return Encoded.of(caller, PoolProtocol.FAILURE, e, new FailureCodec(rank()));
        } finally {
            endTurn();
        }
    }

    private synchronized void beginTurn() {
        if (++turn <= givenUpTo) {
            throw new CancellationException();
        }
        running = Thread.currentThread();
    }

    private synchronized void endTurn() {
        running = null;
        var _ = Thread.interrupted();
    }

    @Override
    public synchronized void giveUp(long lastTurn) {
        givenUpTo = Math.max(givenUpTo, lastTurn);
        if (turn <= lastTurn) {
            interrupt();
        }
    }

    /** Interrupts the task that is running, if any. */
    synchronized void interrupt() {
        if (running != null) {
            running.interrupt();
        }
    }
}
