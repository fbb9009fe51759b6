package io.jmpi.core.engine;

import io.jmpi.spi.ElementType;
import io.jmpi.spi.Packer;

/** Messages of plain bytes whose receiver need not know their length. They are matched like any others. */
public final class ByteMessages {
    private ByteMessages() {}

    public static Operation startSend(
            Context context, String name, Object base, long bytes, int dest, int tag, boolean collective) {
        Send send = new Send(context, name);
        send.setBuffer(base, 0, bytes, ElementType.BYTE.code());
        send.address(dest, tag, collective);
        return context.engine.start(send);
    }

    /** The storage must grow to hold whatever comes. */
    public static Operation startReceive(
            Context context, String name, Packer storage, int source, int tag, boolean collective) {
        Receive receive = new Receive(context, name);
        receive.setBuffer(storage, 0, Long.MAX_VALUE, ElementType.BYTE);
        receive.address(source, tag, collective);
        return context.engine.start(receive);
    }

    public static Operation startReceive(Probe claim, Packer storage) {
        Receive receive = new ClaimedReceive(claim);
        receive.setBuffer(storage, 0, Long.MAX_VALUE, ElementType.BYTE);
        return claim.context.engine.start(receive);
    }

    /** Waits for a started operation as a blocking call does, deferring interrupts. */
    public static void finish(Operation operation) {
        Tracer tracer = operation.context.engine.tracer;
        if (tracer != null && tracer.wantsEndOf(operation)) {
            tracer.finish(operation);
            return;
        }
        Engine engine = operation.context.engine;
        if (!operation.isOver()) {
            engine.lock.lock();
            try {
                if (!operation.isOver()) {
                    engine.checkHealthy(operation);
                    engine.waiter.await(operation, false, Waiter.FOREVER);
                }
            } finally {
                engine.exit();
            }
        }
        if (operation.wasWithdrawn()) {
            throw operation.exception(Failure.sessionClosed()); // nobody else holds it
        }
        operation.report();
    }
}
