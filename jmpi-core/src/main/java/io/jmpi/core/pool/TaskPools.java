package io.jmpi.core.pool;

import io.jmpi.Codec;
import io.jmpi.TaskPool;
import io.jmpi.core.codec.ObjectCaller;
import io.jmpi.core.comm.Communicator;
import io.jmpi.spi.TaskPoolFactory;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Makes task pools over one communicator. */
public record TaskPools(Communicator comm) implements TaskPoolFactory {
    @Override
    public <T extends @Nullable Object, R extends @Nullable Object> @Nullable TaskPool<T, R> open(
            TaskPool.Task<T, R> task, Codec<T> inputs, Codec<R> results) {
        ObjectCaller opener = new ObjectCaller(comm.membership().context(), "TaskPool.open");
        opener.require("task", task);
        opener.require("codec of the inputs", inputs);
        opener.require("codec of the results", results);
        ObjectCaller caller;
        // The pool needs only a private space of messages, which outlives its communicator.
        try (Communicator own = (Communicator) Objects.requireNonNull(comm.split(0, 0))) {
            caller = new ObjectCaller(own.membership().context(), "TaskPool");
        }
        Worker<T, R> worker = new Worker<>(caller, task, inputs, results);
        if (comm.rank() != PoolProtocol.MANAGER) {
            worker.serve();
            return null;
        }
        return new Manager<>(caller, worker, inputs, results);
    }
}
