package io.jmpi.core.pool;

import io.jmpi.Codec;
import io.jmpi.MpiException;
import io.jmpi.core.codec.Encoded;
import io.jmpi.core.codec.ObjectCaller;
import io.jmpi.core.operation.ObjectMessages;
import io.jmpi.core.operation.OperationRequest;
import java.util.concurrent.CancellationException;

/** The manager's end of its talk with one worker. The monitor keeps a task from following the stop. */
final class WorkerLink {
    private final ObjectCaller caller;
    private final int rank;
    private boolean stopped;

    WorkerLink(ObjectCaller caller, int rank) {
        this.caller = caller;
        this.rank = rank;
    }

    /** Sends a task, and waits for its answer. */
    Encoded ask(Encoded order) {
        Encoded answer = new Encoded();
        OperationRequest receive;
        synchronized (this) {
            if (stopped) {
                throw new CancellationException("the pool is closed");
            }
            order.startSend(caller, rank, PoolProtocol.TAG, ObjectMessages.NO_CALL)
                    .finish();
            receive = answer.startReceive(caller, rank, PoolProtocol.TAG, ObjectMessages.NO_CALL);
        }
        receive.finish();
        return answer;
    }

    /** Does not wait for a running task, because the worker has posted its next receive. */
    synchronized void stop() {
        stopped = true;
        Encoded order = Encoded.of(caller, PoolProtocol.STOP, "", Codec.standard(String.class));
        try {
            order.startSend(caller, rank, PoolProtocol.TAG, ObjectMessages.NO_CALL)
                    .finish();
        } catch (MpiException gone) {
            // The worker or the whole job has ended, so there is nobody to release.
        }
    }
}
