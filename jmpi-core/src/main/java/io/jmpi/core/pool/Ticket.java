package io.jmpi.core.pool;

import io.jmpi.core.codec.Encoded;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * A task's future. Whoever completes it early gives the task up. The usual ways of doing so are overridden, since
 * dependent actions run latest first, and one of the program's may wait for the worker that the task holds.
 */
final class Ticket<R extends @Nullable Object> extends CompletableFuture<R> {
    /** Not the future's own monitor, which the program can take. */
    private final Object lock = new Object();

    /** Null once it is given up, so that a future which the program keeps does not keep its input. */
    private @Nullable Encoded order;

    private @Nullable WorkerLink holder;
    private long turn;

    /** How many workers have died of it. Only the thread that has taken it from the queue uses this. */
    int deaths;

    Ticket(Encoded order) {
        this.order = order;
    }

    /** Returns the order, which must then be sent, or null if the task is given up. */
    @Nullable
    Encoded assign(WorkerLink worker, long nextTurn) {
        synchronized (lock) {
            if (order != null) {
                holder = worker;
                turn = nextTurn;
            }
            return order;
        }
    }

    /** The turn is over. Returns whether its outcome is still wanted. */
    boolean release() {
        synchronized (lock) {
            holder = null;
            return order != null;
        }
    }

    void giveUp() {
        WorkerLink worker;
        long lastTurn;
        synchronized (lock) {
            order = null;
            worker = holder;
            lastTurn = turn;
            holder = null;
        }
        if (worker != null) {
            worker.giveUp(lastTurn);
        }
    }

    @Override
    public boolean complete(R value) {
        giveUp();
        return super.complete(value);
    }

    @Override
    public boolean completeExceptionally(Throwable failure) {
        Objects.requireNonNull(failure);
        giveUp();
        return super.completeExceptionally(failure);
    }

    @Override
    public boolean cancel(boolean mayInterruptIfRunning) {
        giveUp();
        return super.cancel(mayInterruptIfRunning);
    }
}
