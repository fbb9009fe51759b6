package io.jmpi.core.engine;

import io.jmpi.Request;
import io.jmpi.Status;
import io.jmpi.spi.RuntimeRequest;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The base of requests that add something to an operation. */
abstract class RequestView extends RuntimeRequest {
    final Operation operation;

    RequestView(Operation operation) {
        this.operation = operation;
    }

    @Override
    public Status await() {
        return operation.await();
    }

    @Override
    public final boolean await(Duration timeout) {
        return operation.await(timeout);
    }

    @Override
    public final boolean test() {
        return operation.test();
    }

    @Override
    public final void cancel() {
        operation.cancel();
    }

    @Override
    public final boolean isActive() {
        return operation.isActive();
    }

    @Override
    public final boolean isOver() {
        return operation.isOver();
    }

    @Override
    public final boolean hasFailed() {
        return operation.hasFailed();
    }

    @Override
    public final void progress() {
        operation.progress();
    }

    @Override
    public final void awaitOneOf(@Nullable Request[] requests) {
        operation.awaitOneOf(requests);
    }
}
