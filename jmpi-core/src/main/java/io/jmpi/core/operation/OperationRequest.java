package io.jmpi.core.operation;

import io.jmpi.Request;
import io.jmpi.Status;
import io.jmpi.core.progress.Engine;
import io.jmpi.core.protocol.Operation;
import io.jmpi.core.protocol.Receive;
import io.jmpi.spi.Failure;
import io.jmpi.spi.RuntimeRequest;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** An operation in the hands of somebody who will wait for it later. It is <em>active</em> until they have seen its end. */
public final class OperationRequest extends RuntimeRequest {
    public final Context context;
    private final Operation operation;

    /** If set, the operation is a receive that goes back there once their thread has seen it succeed. */
    private final @Nullable Spares lender;

    // That thread sets the first and then reads the second; any other does the reverse. So a receive that another
    // thread may hold is never reused.
    private volatile boolean retired;
    private volatile boolean shared;

    /** The status of the retired receive, or before that the tracer's ticket. One field keeps a request at 32 bytes. */
    private @Nullable Object statusOrTicket;

    /** Whether the program gets it, and so must wait for it. */
    boolean handedOut;

    boolean active;

    OperationRequest(Context context, Operation operation, @Nullable Spares lender, boolean started) {
        this.context = context;
        this.operation = operation;
        this.lender = lender;
        active = started;
    }

    /** It stays this request's until the calling thread has seen its end. After that, this may be a stand-in. */
    @SuppressWarnings("ReferenceEquality")
    public Operation operation() {
        if (lender != null && lender.owner != Thread.currentThread()) {
            shared = true;
        }
        return retired ? context.sent : operation;
    }

    /** For a thread that has seen the operation succeed, or be cancelled. */
    @SuppressWarnings("ReferenceEquality")
    private Status settle() {
        if (lender == null || retired || lender.owner != Thread.currentThread() || operation.wasWithdrawn()) {
            return status();
        }
        Receive receive = (Receive) operation;
        Status kept = receive.retire(lender.statuses);
        statusOrTicket = kept;
        retired = true;
        if (!shared) {
            lender.takeBack(receive);
        }
        return kept;
    }

    private Status status() {
        Status own = operation().status();
        return retired ? (Status) Objects.requireNonNull(statusOrTicket) : own;
    }

    /** Before it starts: whether it has a persistent operation. Only that, or a lent receive, is over by then. */
    public boolean isPersistent() {
        return lender == null && operation.isOver();
    }

    /** By the thread that starts it, with its number in the trace. */
    public void traceAs(long number) {
        statusOrTicket = new AtomicLong(number);
    }

    /** 0 if its start was not recorded, or its end has been. */
    public long tracedAs() {
        return statusOrTicket instanceof AtomicLong ticket ? ticket.get() : 0;
    }

    /** Of several threads that wait for it, one gets its number, and the others 0. */
    public long endTrace() {
        return statusOrTicket instanceof AtomicLong ticket ? ticket.getAndSet(0) : 0;
    }

    public boolean isHandedOut() {
        return handedOut;
    }

    @Override
    public Status await() {
        context.gateway.await(this, true, Engine.FOREVER);
        return settle();
    }

    @Override
    public boolean await(Duration timeout) {
        long nanos = Math.clamp(TimeUnit.NANOSECONDS.convert(timeout), 0, Engine.FOREVER);
        return settleIf(context.gateway.await(this, true, nanos));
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
        return settleIf(context.gateway.test(this));
    }

    private boolean settleIf(boolean over) {
        if (over) {
            var _ = settle();
        }
        return over;
    }

    @Override
    public void progress() {
        context.engine.poll(operation());
    }

    @Override
    public void cancel() {
        context.engine.cancel(operation());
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
        return operation().isOver();
    }

    @Override
    public boolean hasFailed() {
        return operation().failure() != null;
    }

    @Override
    public String toString() {
        return isOver() ? status().toString() : "pending " + operation.name;
    }
}
