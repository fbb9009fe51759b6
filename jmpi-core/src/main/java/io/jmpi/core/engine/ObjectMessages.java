package io.jmpi.core.engine;

import io.jmpi.datatype.Packer;

/** Messages of encoded objects, whose receiver need not know their length. They are matched like any others. */
public final class ObjectMessages {
    /** In place of the signature of a collective call, which is never 0. */
    public static final long NO_CALL = 0;

    private ObjectMessages() {}

    /** {@code call} is the short {@link CallSignature} of the collective that the message is part of, or {@link #NO_CALL}. */
    public static Operation startSend(
            Context context, String name, Object base, long bytes, int dest, int tag, long call) {
        Send send = new Send(context, name);
        send.setBuffer(base, 0, bytes, call | MessageTypes.OBJECT);
        send.address(dest, tag, call != NO_CALL);
        return context.engine.start(send);
    }

    /** The storage must grow to hold whatever comes. */
    public static Operation startReceive(Context context, String name, Packer storage, int source, int tag, long call) {
        Receive receive = new Receive(context, name);
        receive.setBuffer(storage, 0, Long.MAX_VALUE, call | MessageTypes.OBJECT);
        receive.address(source, tag, call != NO_CALL);
        return context.engine.start(receive);
    }

    public static Operation startReceive(Probe claim, Packer storage) {
        Receive receive = new ClaimedReceive(claim);
        receive.setBuffer(storage, 0, Long.MAX_VALUE, MessageTypes.OBJECT);
        return claim.context.engine.start(receive);
    }

    /** Waits for a started operation as a blocking call does, deferring interrupts. */
    public static void finish(Operation operation) {
        Tracer tracer = operation.context.engine.tracer;
        if (tracer != null && tracer.wantsEndOf(operation)) {
            tracer.finish(operation);
            return;
        }
        if (!operation.isOver()) {
            operation.context.engine.await(operation, false, Waiter.FOREVER);
        }
        if (operation.wasWithdrawn()) {
            throw operation.exception(Failure.sessionClosed()); // nobody else holds it
        }
        operation.report();
    }
}
