package io.jmpi.core.operation;

import io.jmpi.Request;
import io.jmpi.Status;
import io.jmpi.spi.RuntimeRequest;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The base of requests that add something to a plain one. */
abstract class RequestView extends RuntimeRequest {
    final OperationRequest request;

    RequestView(OperationRequest request) {
        this.request = request;
    }

    @Override
    public Status await() {
        return request.await();
    }

    @Override
    public final boolean await(Duration timeout) {
        return request.await(timeout);
    }

    @Override
    public final boolean test() {
        return request.test();
    }

    @Override
    public void cancel() {
        request.cancel();
    }

    @Override
    public final boolean isActive() {
        return request.isActive();
    }

    @Override
    public final boolean isOver() {
        return request.isOver();
    }

    @Override
    public final boolean hasFailed() {
        return request.hasFailed();
    }

    @Override
    public final void progress() {
        request.progress();
    }

    @Override
    public final void awaitOneOf(@Nullable Request[] requests) {
        request.awaitOneOf(requests);
    }
}
