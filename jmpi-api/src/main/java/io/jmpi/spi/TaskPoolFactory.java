package io.jmpi.spi;

import io.jmpi.Codec;
import io.jmpi.TaskPool;
import org.jspecify.annotations.Nullable;

/** Makes task pools over one communicator. */
public interface TaskPoolFactory {
    <T extends @Nullable Object, R extends @Nullable Object> @Nullable TaskPool<T, R> open(
            TaskPool.Task<T, R> task, Codec<T> inputs, Codec<R> results);
}
