package io.jmpi.core.pool;

import io.jmpi.Codec;
import io.jmpi.core.codec.Encoded;
import io.jmpi.core.codec.ObjectCaller;
import io.jmpi.core.operation.Context;
import io.jmpi.core.operation.ObjectMessages;
import io.jmpi.core.progress.Engine;

/**
 * A pool's messages. The manager sends a worker one order at a time: a TASK, which it answers with a RESULT or a FAILURE,
 * or a ROLL_CALL, which it sends back. Both number that worker's tasks from 1; these are its <em>turns</em>. A
 * {@link Signal} travels beside the orders, and gives up the turns so far.
 */
final class PoolProtocol {
    static final int MANAGER = 0;

    static final int ORDER_TAG = 0;
    static final int SIGNAL_TAG = 1;

    // The marks of orders and answers.
    static final int TASK = 0;
    static final int ROLL_CALL = 1;
    static final int RESULT = 2;
    static final int FAILURE = 3;

    /** A signal that gives up these is the last one. */
    static final long ALL_TURNS = Long.MAX_VALUE;

    private PoolProtocol() {}

    static Encoded rollCall(ObjectCaller caller) {
        return Encoded.of(caller, ROLL_CALL, "", Codec.standard(String.class));
    }

    static void send(ObjectCaller caller, Encoded message, int dest) {
        message.startSend(caller, dest, ORDER_TAG, ObjectMessages.NO_CALL).finish();
    }

    static Encoded receive(ObjectCaller caller, int source) {
        Encoded message = new Encoded();
        message.startReceive(caller, source, ORDER_TAG, ObjectMessages.NO_CALL).finish();
        return message;
    }

    /** Fails this rank's pending messages of the pool, and drops those that have come or will. No other rank hears of it. */
    static void hangUp(Context context) {
        Engine engine = context.engine;
        engine.runLocked(() -> {
            if (engine.health.isSound()) {
                engine.protocol.damage.revoke(context.id);
            }
        });
    }
}
