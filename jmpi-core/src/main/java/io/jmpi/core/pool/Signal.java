package io.jmpi.core.pool;

import io.jmpi.core.codec.ObjectCaller;
import io.jmpi.core.operation.Messaging;
import io.jmpi.core.operation.OperationRequest;
import io.jmpi.core.protocol.Receive;
import io.jmpi.core.protocol.Send;
import io.jmpi.datatype.ElementType;

/** One end of the manager's word to a worker that it wants no answer up to some turn. */
final class Signal {
    private final long[] turn;
    private final OperationRequest request;

    private Signal(long[] turn, OperationRequest request) {
        this.turn = turn;
        this.request = request;
    }

    static Signal send(ObjectCaller caller, int worker, long lastTurn) {
        long[] turn = {lastTurn};
        Send send = new Send(caller.context(), caller.name());
        Messaging.aim(send, turn, 0, Long.BYTES, ElementType.LONG, worker, PoolProtocol.SIGNAL_TAG);
        send.urgent = true; // the worker is computing
        return new Signal(turn, caller.context().start(send));
    }

    /** {@code whenOver} runs under the engine's lock, also if the manager has died. */
    static Signal expect(ObjectCaller caller, Runnable whenOver) {
        long[] turn = new long[1];
        Receive receive = new Receive(caller.context(), caller.name())
                .aim(turn, 0, Long.BYTES, ElementType.LONG, PoolProtocol.MANAGER, PoolProtocol.SIGNAL_TAG);
        receive.addCallback(whenOver);
        return new Signal(turn, caller.context().start(receive));
    }

    boolean isOver() {
        return request.isOver();
    }

    /** Waits for its end, and returns its turn. */
    long finish() {
        request.finish();
        return turn[0];
    }
}
