package io.jmpi.core.operation;

import io.jmpi.Request;
import io.jmpi.Status;
import io.jmpi.core.progress.Engine;
import io.jmpi.core.protocol.Operation;
import io.jmpi.spi.Failure;
import io.jmpi.spi.RuntimeRequest;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** An operation in the hands of somebody who will wait for it later. It is <em>active</em> until they have seen its end. */
public final class OperationRequest extends RuntimeRequest {
    public final Context context;
    public final Operation operation;

    /** Whether the program gets it, and so must wait for it. */
    boolean handedOut;

    boolean active;

    OperationRequest(Context context, Operation operation, boolean started) {
        this.context = context;
        this.operation = operation;
        active = started;
    }

    public boolean isHandedOut() {
        return handedOut;
    }

    @Override
    public Status await() {
        context.gateway.await(this, true, Engine.FOREVER);
        return operation.status();
    }

    @Override
    public boolean await(Duration timeout) {
        long nanos = Math.clamp(TimeUnit.NANOSECONDS.convert(timeout), 0, Engine.FOREVER);
        return context.gateway.await(this, true, nanos);
    }

    /** Waits as a blocking call does, deferring interrupts. For a request that nobody else holds, and so could cancel. */
    public void finish() {
        context.gateway.await(this, false, Engine.FOREVER);
        if (operation.wasWithdrawn()) {
            throw operation.exception(Failure.sessionClosed());
        }
    }

    @Override
    public boolean test() {
        return context.gateway.test(this);
    }

    @Override
    public void progress() {
        context.engine.poll(operation);
    }

    @Override
    public void cancel() {
        context.engine.cancel(operation);
    }

    @Override
    public void awaitOneOf(@Nullable Request[] requests) {
        context.gateway.awaitAny(new AnyOf(context, requests));
    }

    @Override
    public boolean isActive() {
        return active;
    }

    @Override
    public boolean isOver() {
        return operation.isOver();
    }

    @Override
    public boolean hasFailed() {
        return operation.failure() != null;
    }

    @Override
    public String toString() {
        return isOver() ? operation.status().toString() : "pending " + operation.name;
    }
}
