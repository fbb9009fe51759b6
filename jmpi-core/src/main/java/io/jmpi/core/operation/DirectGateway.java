package io.jmpi.core.operation;

import io.jmpi.Phase;
import io.jmpi.Status;
import io.jmpi.core.progress.Engine;
import io.jmpi.core.protocol.Envelopes;
import io.jmpi.core.protocol.Operation;
import io.jmpi.core.protocol.Receive;
import io.jmpi.core.protocol.Send;
import io.jmpi.datatype.ElementType;
import io.jmpi.spi.BufView;
import io.jmpi.spi.Failure;
import org.jspecify.annotations.Nullable;

/** Hands each call to the engine. */
public final class DirectGateway implements Gateway {
    private final Engine engine;

    public DirectGateway(Engine engine) {
        this.engine = engine;
    }

    @Override
    public void send(Context context, Object base, long offset, long bytes, ElementType<?> type, int dest, int tag) {
        if (!context.trySend(base, offset, bytes, type, dest, tag)) {
            Spares spares = context.spares();
            Send send = spares.takeSend();
            run(Messaging.aim(send, base, offset, bytes, type, dest, tag));
            spares.giveBack(send);
        }
    }

    @Override
    public OperationRequest isend(
            Context context, Object base, long offset, long bytes, ElementType<?> type, int dest, int tag) {
        if (context.trySend(base, offset, bytes, type, dest, tag)) {
            return new OperationRequest(context, context.sent, null, true);
        }
        Send send = Messaging.aim(new Send(context, "isend"), base, offset, bytes, type, dest, tag);
        engine.start(send);
        return new OperationRequest(context, send, null, true);
    }

    @Override
    public Status receive(
            Context context, Object base, long offset, long bytes, ElementType<?> type, int source, int tag) {
        Spares spares = context.spares();
        long taken = (source | tag) < 0 || type.isDerived() || !context.messagesSeemSound()
                ? -1
                : engine.tryReceive(
                        context.peerOf(source), Envelopes.of(context.id, tag, false), type.code(), base, offset, bytes);
        if (taken >= 0) {
            return spares.statuses.of(source, tag, taken >> type.shift(), taken);
        }
        Receive receive = spares.takeReceive();
        run(receive.aim(base, offset, bytes, type, source, tag));
        return spares.giveBack(receive);
    }

    @Override
    public void run(Operation operation) {
        engine.run(operation);
        if (operation.wasWithdrawn()) {
            operation.fail(Failure.sessionClosed()); // nothing else can cancel a blocking call
        }
        engine.report(operation);
    }

    @Override
    public void drive(Execution execution) {
        engine.drive(execution);
        engine.report(execution);
    }

    @Override
    public void meet(DirectCollective collective, BufView<?> in, BufView<?> out) {
        collective.perform(in, out);
    }

    @Override
    public void agree(Context context, CollectiveTerms terms) {}

    @Override
    public @Nullable Phase asOneCall(String name) {
        return null;
    }

    @Override
    public @Nullable Phase phase(String name) {
        return null;
    }

    @Override
    public void start(OperationRequest request) {
        engine.start(request.operation());
        request.active = true;
    }

    @Override
    public boolean await(OperationRequest request, boolean interruptible, long timeoutNanos) {
        Operation operation = request.operation();
        if (!operation.isOver()) {
            engine.await(operation, interruptible, timeoutNanos);
            if (!operation.isOver()) {
                return false;
            }
        }
        request.active = false;
        engine.report(operation);
        return true;
    }

    @Override
    public boolean test(OperationRequest request) {
        if (!request.operation().isOver()) {
            engine.poll(request.operation());
        }
        return request.operation().isOver() && await(request, false, 0);
    }

    @Override
    public void awaitAny(AnyOf requests) {
        if (!requests.isOver()) {
            engine.await(requests, true, Engine.FOREVER);
        }
    }
}
