package io.jmpi.core.pool;

import io.jmpi.Codec;
import io.jmpi.ErrorClass;
import io.jmpi.TaskException;
import io.jmpi.TaskPool;
import io.jmpi.core.codec.Encoded;
import io.jmpi.core.codec.ObjectCaller;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import org.jspecify.annotations.Nullable;

/** The pool on rank 0. */
final class Manager<T extends @Nullable Object, R extends @Nullable Object> implements TaskPool<T, R> {
    private final ObjectCaller caller;
    private final Codec<T> inputs;
    private final Feeders<R> feeders;
    private final Map<Long, Ticket<R>> unfinished = new ConcurrentHashMap<>();

    // Under this object's monitor, so that no task joins the queue after the close.
    private boolean closed;
    private long submitted;

    Manager(ObjectCaller caller, Codec<T> inputs, Feeders<R> feeders) {
        this.caller = caller;
        this.inputs = inputs;
        this.feeders = feeders;
    }

    @Override
    public int workers() {
        return feeders.workers();
    }

    @Override
    public CompletableFuture<R> submit(T input) {
        Ticket<R> ticket = new Ticket<>(Encoded.of(caller, PoolProtocol.TASK, input, inputs));
        synchronized (this) {
            if (closed) {
                throw caller.error(ErrorClass.COMM, "the pool is closed", null);
            }
            long number = submitted++;
            unfinished.put(number, ticket);
            var _ = ticket.whenComplete((_, _) -> {
                unfinished.remove(number);
                ticket.giveUp(); // completeAsync and obtrudeValue go past the ticket's own methods
            });
            feeders.add(ticket);
        }
        return ticket;
    }

    @Override
    public List<R> map(Iterable<? extends T> values) {
        List<CompletableFuture<R>> futures = new ArrayList<>();
        try {
            for (T value : values) {
                futures.add(submit(value));
            }
            List<R> all = new ArrayList<>(futures.size());
            for (CompletableFuture<R> future : futures) {
                all.add(await(future));
            }
            return all;
        } finally {
            // Backwards, or a worker that is set free would start a task that is about to be cancelled.
            for (CompletableFuture<R> future : futures.reversed()) {
                future.cancel(true);
            }
        }
    }

    private R await(CompletableFuture<R> future) {
        try {
            return future.get();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw caller.error(ErrorClass.INTERRUPTED, "the wait was interrupted", e);
        } catch (ExecutionException e) {
            if (e.getCause() instanceof TaskException remote) {
                throw withOwnStack(remote);
            }
            throw e.getCause() instanceof RuntimeException failure
                    ? failure
                    : caller.error(ErrorClass.OTHER, String.valueOf(e.getCause()), e);
        }
    }

    /** Puts the caller's frames below the worker's. */
    private static TaskException withOwnStack(TaskException failure) {
        StackTraceElement[] remote = failure.getStackTrace();
        StackTraceElement[] local = new Throwable().getStackTrace();
        StackTraceElement[] both = Arrays.copyOf(remote, remote.length + local.length);
        System.arraycopy(local, 0, both, remote.length, local.length);
        failure.setStackTrace(both);
        return failure;
    }

    @Override
    public void close() {
        synchronized (this) {
            if (closed) {
                return;
            }
            closed = true;
        }
        feeders.stop();
        for (Ticket<R> ticket : unfinished.values()) {
            ticket.cancel(true);
        }
    }
}
