package io.jmpi.core.pool;

import io.jmpi.MpiException;
import io.jmpi.core.codec.Encoded;
import io.jmpi.core.codec.ObjectCaller;
import io.jmpi.core.operation.Context;

/** The manager's end of its talk with another rank. */
record RemoteLink(ObjectCaller caller, int rank) implements WorkerLink {
    @Override
    public Encoded ask(Encoded order) {
        PoolProtocol.send(caller, order, rank);
        return PoolProtocol.receive(caller, rank);
    }

    /** Only the last signal is waited for, and so all are. A time-out must not wait for a worker that has stopped reading. */
    @Override
    public void giveUp(long lastTurn) {
        try {
            Signal signal = Signal.send(caller, rank, lastTurn);
            if (lastTurn == PoolProtocol.ALL_TURNS) {
                var _ = signal.finish();
            }
        } catch (MpiException gone) {
            // The worker, the pool or the whole job has ended, so no task is left to interrupt.
        }
    }

    /** Returns once the worker has shown that it lives. It takes no turn. */
    void callRoll() {
        var _ = ask(PoolProtocol.rollCall(caller));
    }

    /** Whether this rank has heard of the worker's death. */
    boolean isLost() {
        Context context = caller.context();
        return context.engine.locked(() -> context.engine.protocol.damage.lost.get(context.peerOf(rank)));
    }
}
