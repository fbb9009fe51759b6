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
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The pool on rank 0. A thread for each worker takes the next task from one queue when its last is answered. */
final class Manager<T extends @Nullable Object, R extends @Nullable Object> implements TaskPool<T, R> {
    private final ObjectCaller caller;
    private final Codec<T> inputs;
    private final Codec<R> results;
    private final BlockingQueue<Ticket<R>> queue = new LinkedBlockingQueue<>();
    private final Map<Long, CompletableFuture<R>> unfinished = new ConcurrentHashMap<>();
    private final List<WorkerLink> links = new ArrayList<>();
    private final List<Thread> feeders = new ArrayList<>();

    /** Set under this object's monitor, so that no task joins the queue afterwards. */
    private volatile boolean closed;

    private long submitted;

    private record Ticket<R extends @Nullable Object>(Encoded order, CompletableFuture<R> future) {}

    /** The local worker is used only if there is no other rank. */
    Manager(ObjectCaller caller, Worker<T, R> local, Codec<T> inputs, Codec<R> results) {
        this.caller = caller;
        this.inputs = inputs;
        this.results = results;
        for (int rank = 1; rank < caller.context().size(); rank++) {
            WorkerLink link = new WorkerLink(caller, rank);
            links.add(link);
            addFeeder(Thread.ofVirtual(), rank, link::ask);
        }
        if (links.isEmpty()) {
            addFeeder(Thread.ofPlatform().daemon(), PoolProtocol.MANAGER, local::answer);
        }
        feeders.forEach(Thread::start);
    }

    private void addFeeder(Thread.Builder builder, int rank, UnaryOperator<Encoded> worker) {
        feeders.add(builder.name("jmpi-pool-" + rank).unstarted(() -> feed(rank, worker)));
    }

    private void feed(int rank, UnaryOperator<Encoded> worker) {
        while (!closed) {
            try {
                run(queue.take(), rank, worker);
            } catch (InterruptedException e) {
                // By close, or left over from a local task. The loop's condition tells which.
            }
        }
    }

    /** A future completes on a thread of its own, since its dependent actions may wait for later tasks. */
    private void run(Ticket<R> ticket, int rank, UnaryOperator<Encoded> worker) {
        CompletableFuture<R> future = ticket.future();
        if (future.isDone()) {
            return;
        }
        Runnable outcome;
        try {
            Encoded answer = worker.apply(ticket.order());
            outcome = () -> settle(future, answer, rank);
        } catch (RuntimeException | Error e) {
            outcome = () -> future.completeExceptionally(e);
        }
        Thread.ofVirtual().name("jmpi-pool-result").start(outcome);
    }

    private void settle(CompletableFuture<R> future, Encoded answer, int rank) {
        try {
            if (answer.mark() == PoolProtocol.FAILURE) {
                future.completeExceptionally(answer.decode(caller, true, new FailureCodec(rank)));
            } else {
                future.complete(answer.decode(caller, true, results));
            }
        } catch (RuntimeException | Error e) {
            future.completeExceptionally(e);
        }
    }

    @Override
    public int workers() {
        return feeders.size();
    }

    @Override
    public CompletableFuture<R> submit(T input) {
        Ticket<R> ticket =
                new Ticket<>(Encoded.of(caller, PoolProtocol.TASK, input, inputs), new CompletableFuture<>());
        synchronized (this) {
            if (closed) {
                throw caller.error(ErrorClass.COMM, "the pool is closed", null);
            }
            long number = submitted++;
            unfinished.put(number, ticket.future());
            var _ = ticket.future().whenComplete((_, _) -> unfinished.remove(number));
            queue.add(ticket);
        }
        return ticket.future();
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
            for (CompletableFuture<R> future : futures) {
                future.cancel(false);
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
            queue.clear();
        }
        links.forEach(WorkerLink::stop);
        // Before the interrupt, which a local task would report as its failure.
        for (CompletableFuture<R> future : unfinished.values()) {
            future.cancel(false);
        }
        feeders.forEach(Thread::interrupt);
    }
}
