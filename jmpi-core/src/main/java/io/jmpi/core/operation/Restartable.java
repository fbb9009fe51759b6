package io.jmpi.core.operation;

import io.jmpi.ErrorClass;
import io.jmpi.PersistentRequest;
import io.jmpi.Status;
import io.jmpi.core.protocol.MessageStatus;
import io.jmpi.core.protocol.Operation;
import io.jmpi.spi.Failure;

/** Makes any operation persistent. */
public class Restartable extends RequestView implements PersistentRequest {
    private Status last = MessageStatus.EMPTY;
    private boolean started;
    private boolean closed;

    /** If it is {@code handedOut}, a checked program must wait for each start. */
    public Restartable(Operation operation, boolean handedOut) {
        super(new OperationRequest(Context.of(operation), operation, null, false));
        request.handedOut = handedOut;
        operation.complete();
    }

    @Override
    public void start() {
        if (closed || request.isActive()) {
            String why = closed ? "the request is closed" : "the last start has not been waited for";
            throw request.operation().exception(new Failure(ErrorClass.REQUEST, -1, why));
        }
        started = true;
        request.context.gateway.start(request);
    }

    /** The status must survive the next start, but is copied only if it differs from the last. */
    @Override
    public Status await() {
        Status status = request.await();
        if (started && !MessageStatus.same(status, last)) {
            last = MessageStatus.copyOf(status);
        }
        return last;
    }

    @Override
    public void close() {
        closed = true;
        if (request.operation() instanceof Sequence sequence) {
            request.context.engine.runLocked(sequence::close);
        }
    }
}
