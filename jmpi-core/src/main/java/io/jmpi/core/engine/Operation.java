package io.jmpi.core.engine;

import io.jmpi.Comm;
import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.Request;
import io.jmpi.Status;
import io.jmpi.spi.RuntimeRequest;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Something that a thread can wait for. Its fields belong to the engine's lock until {@link #complete} publishes them
 * with a release store; after that, any thread may read the outcome.
 */
public abstract class Operation extends RuntimeRequest {
    private static final VarHandle OVER;

    static {
        try {
            OVER = MethodHandles.lookup().findVarHandle(Operation.class, "over", boolean.class);
        } catch (ReflectiveOperationException e) {
            throw new ExceptionInInitializerError(e);
        }
    }

    final Context context;
    final String name;

    /** The operation that this is a part of, and that goes on when this completes. */
    @Nullable
    Operation parent;

    @Nullable
    Sleeper sleepers;

    @Nullable
    Failure failure;

    /** The program's source line, if checks are on. */
    @Nullable
    String origin;

    /** Whether the program gets it as a request, and so must wait for it. */
    boolean handedOut;

    boolean cancelled;
    private boolean active;

    @SuppressWarnings("UnusedVariable") // through OVER
    private boolean over;

    Operation(Context context, String name) {
        this.context = context;
        this.name = name;
    }

    /** Starts the operation, or starts it again. Under the lock. */
    abstract void begin();

    /** Under the lock, while the operation is not over. */
    void withdraw() {
        throw exception(new Failure(ErrorClass.REQUEST, -1, "it cannot be cancelled"));
    }

    /** Under the lock, when an operation whose parent this is has completed. */
    void partCompleted() {}

    /** Of one of the {@link Waits#outstanding}: the rank of the world that it needs, or ANY_SOURCE if any member will do. */
    int awaitedPeer() {
        return Comm.ANY_SOURCE;
    }

    /** Of the same: fails it, unless it has met its partner. Under the lock. */
    void giveUp(Failure why) {}

    /** Whether it, or a part of it, was cancelled. */
    boolean wasWithdrawn() {
        return cancelled;
    }

    Status status() {
        return cancelled ? MessageStatus.CANCELLED : MessageStatus.EMPTY;
    }

    /** Call it before the start. */
    public final Operation handOut() {
        handedOut = true;
        return this;
    }

    /** The part that reads the program's send buffer until the operation is over. */
    @Nullable
    Send outgoing() {
        return null;
    }

    final void reset() {
        activate();
        Checks checks = context.engine.checks;
        if (checks != null) {
            checks.onStart(this);
        }
    }

    /** As {@link #reset}, unseen by the checks. */
    final void activate() {
        failure = null;
        cancelled = false;
        active = true;
        OVER.setOpaque(this, false);
    }

    /** Keeps the first failure. */
    final void fail(Failure why) {
        if (failure == null) {
            failure = why;
        }
    }

    final void complete() {
        Operation whole = parent;
        Sleeper woken = sleepers;
        parent = null;
        sleepers = null;
        OVER.setRelease(this, true);
        if (woken != null) {
            woken.wakeAll();
        }
        if (whole != null) {
            whole.partCompleted();
        }
    }

    /** Registers a thread that is about to sleep until this is over. */
    void addSleeper(Thread thread) {
        sleepers = new Sleeper(thread, sleepers);
    }

    void removeSleeper(Thread thread) {
        sleepers = Sleeper.without(sleepers, thread);
    }

    @Override
    public boolean isOver() {
        return (boolean) OVER.getAcquire(this);
    }

    @Override
    public final boolean isActive() {
        return active;
    }

    @Override
    public final boolean hasFailed() {
        return failure != null;
    }

    @Override
    public final Status await() {
        Tracer tracer = context.engine.tracer;
        if (tracer != null && tracer.wantsEndOf(this)) {
            return tracer.await(this);
        }
        if (!isOver()) {
            context.engine.await(this, true, Waiter.FOREVER);
        }
        reportToProgram();
        return status();
    }

    @Override
    public final boolean await(Duration timeout) {
        Tracer tracer = context.engine.tracer;
        if (tracer != null && tracer.wantsEndOf(this)) {
            return tracer.await(this, timeout);
        }
        if (!isOver()) {
            context.engine.await(this, true, Math.max(0, TimeUnit.NANOSECONDS.convert(timeout)));
        }
        return reportIfOver();
    }

    @Override
    public final boolean test() {
        Tracer tracer = context.engine.tracer;
        if (tracer != null && tracer.wantsEndOf(this)) {
            return tracer.test(this);
        }
        if (!isOver()) {
            progress();
        }
        return reportIfOver();
    }

    @Override
    public final void progress() {
        context.engine.progressOnce(this);
    }

    @Override
    public final void cancel() {
        context.engine.cancel(this);
    }

    @Override
    public final void awaitOneOf(@Nullable Request[] requests) {
        Tracer tracer = context.engine.tracer;
        if (tracer != null && tracer.wants()) {
            tracer.awaitOneOf(this, requests);
            return;
        }
        AnyOf any = new AnyOf(context, requests);
        if (!any.isOver()) {
            context.engine.await(any, true, Waiter.FOREVER);
        }
    }

    private boolean reportIfOver() {
        boolean isOver = isOver();
        if (isOver) {
            reportToProgram();
        }
        return isOver;
    }

    private void reportToProgram() {
        Checks checks = context.engine.checks;
        if (checks != null) {
            checks.onReport(this);
        }
        report();
    }

    final void report() {
        active = false;
        if (failure != null) {
            throw exception(context.engine.causeOf(failure));
        }
    }

    final MpiException exception(Failure why) {
        return new MpiException(why.errorClass(), name, context.rank(), why.peer(), why.detail(), why.cause());
    }
}
