package io.jmpi;

import io.jmpi.spi.RuntimeComm;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Runs one function on many inputs. Rank 0 hands each input to whichever other rank is free; if it is alone, a thread of
 * its own does the work. Every rank names the function, so only inputs and results travel.
 *
 * {@snippet :
 * try (TaskPool<String, Integer> pool = TaskPool.open(world, String::length)) {
 *     if (pool != null) {
 *         IO.println(pool.map(List.of("one", "three")));
 *     }
 * }
 * }
 *
 * <p>In a job that survives deaths, a dead worker's task runs again on another. Once {@code jmpi.pool.attempts} workers have
 * died with one task, or it has none left to go to, its future fails with {@link ErrorClass#PROC_FAILED}.
 *
 * @param <T> the inputs' type
 * @param <R> the results' type
 */
public interface TaskPool<T extends @Nullable Object, R extends @Nullable Object> extends AutoCloseable {
    /**
     * The function of a pool.
     *
     * @param <T> the inputs' type
     * @param <R> the results' type
     */
    @FunctionalInterface
    interface Task<T extends @Nullable Object, R extends @Nullable Object> {
        /** Works on one input, on a daemon thread. What it throws reaches the caller as a {@link TaskException}. */
        R apply(T input) throws Exception;
    }

    /**
     * Collective over the living ranks. Rank 0 gets the pool. The others run its tasks inside this call until it is closed, and
     * get null.
     *
     * @throws MpiException of class {@link ErrorClass#PROC_FAILED} if rank 0 is dead, or dies before it closes the pool
     */
    static <T extends @Nullable Object, R extends @Nullable Object> @Nullable TaskPool<T, R> open(
            Comm comm, Task<T, R> task) {
        return open(comm, task, Codec.<T>standard(), Codec.<R>standard());
    }

    /** As {@link #open(Comm, Task)}, through these codecs. */
    static <T extends @Nullable Object, R extends @Nullable Object> @Nullable TaskPool<T, R> open(
            Comm comm, Task<T, R> task, Codec<T> inputs, Codec<R> results) {
        return RuntimeComm.of(comm).pools().open(task, inputs, results);
    }

    /** How many tasks can run at once. It falls as workers die, but not below 1. */
    int workers();

    /**
     * Encodes the input and queues it. The future fails with a {@link TaskException} if the task does. Completing it
     * early, as by {@code cancel} with either flag or by {@code orTimeout}, withdraws the task or interrupts it. Its
     * dependent actions may block, and may call jmpi.
     */
    CompletableFuture<R> submit(T input);

    /**
     * Runs a task for each input, and returns the results in the inputs' order.
     *
     * @throws TaskException of the first input, in that order, whose task failed. The remaining ones are cancelled
     */
    List<R> map(Iterable<? extends T> inputs);

    /**
     * Cancels the unfinished futures and releases the workers. It waits for no task, so that it cannot hang while an
     * exception unwinds: take the results that you need first. A worker gives its interrupted task one second to end.
     */
    @Override
    void close();
}
