package io.jmpi.core.pool;

import io.jmpi.Codec;
import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.TaskPool;
import io.jmpi.core.codec.Encoded;
import io.jmpi.core.codec.ObjectCaller;
import io.jmpi.core.operation.ObjectMessages;
import io.jmpi.core.operation.OperationRequest;
import org.jspecify.annotations.Nullable;

/** Runs tasks. */
record Worker<T extends @Nullable Object, R extends @Nullable Object>(
        ObjectCaller caller, TaskPool.Task<T, R> task, Codec<T> inputs, Codec<R> results) {
    /** Answers the manager until it says to stop. */
    void serve() {
        Encoded next = new Encoded();
        OperationRequest receive =
                next.startReceive(caller, PoolProtocol.MANAGER, PoolProtocol.TAG, ObjectMessages.NO_CALL);
        while (true) {
            receive.finish();
            Encoded order = next;
            if (order.mark() == PoolProtocol.STOP) {
                return;
            }
            // Posted before the task runs, so that a manager that closes need not wait for the task.
            next = new Encoded();
            receive = next.startReceive(caller, PoolProtocol.MANAGER, PoolProtocol.TAG, ObjectMessages.NO_CALL);
            reply(answer(order));
        }
    }

    private void reply(Encoded answer) {
        try {
            answer.startSend(caller, PoolProtocol.MANAGER, PoolProtocol.TAG, ObjectMessages.NO_CALL)
                    .finish();
        } catch (MpiException e) {
            // The manager may have closed the pool and left. If it did not close, the next receive fails.
            if (e.errorClass() != ErrorClass.PROC_ABORTED) {
                throw e;
            }
        }
    }

    Encoded answer(Encoded order) {
        try {
            return Encoded.of(caller, PoolProtocol.RESULT, task.apply(order.decode(caller, true, inputs)), results);
        } catch (Throwable e) {
            return Encoded.of(
                    caller,
                    PoolProtocol.FAILURE,
                    e,
                    new FailureCodec(caller.context().rank()));
        }
    }
}
