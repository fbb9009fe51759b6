package io.jmpi.core.engine;

import io.jmpi.ErrorClass;
import io.jmpi.PersistentRequest;
import io.jmpi.Status;

/** Makes any operation persistent. */
public final class Restartable extends RequestView implements PersistentRequest {
    private Status last = MessageStatus.EMPTY;
    private boolean started;
    private boolean closed;

    public Restartable(Operation operation) {
        super(operation);
        operation.complete();
    }

    @Override
    public void start() {
        if (closed || operation.isActive()) {
            String why = closed ? "the request is closed" : "the last start has not been waited for";
            throw operation.exception(new Failure(ErrorClass.REQUEST, -1, why));
        }
        started = true;
        operation.context.engine.start(operation);
    }

    /** The status must survive the next start, but is copied only if it differs from the last. */
    @Override
    public Status await() {
        Status status = operation.await();
        if (started && !MessageStatus.same(status, last)) {
            last = MessageStatus.copyOf(status);
        }
        return last;
    }

    @Override
    public void close() {
        closed = true;
    }
}
