package io.jmpi.core.protocol;

import io.jmpi.Comm;
import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.Status;
import io.jmpi.spi.Failure;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * Something that takes time, and then is over: one end of a message, a probe, or a whole made of such parts. Its fields
 * belong to whoever holds the protocol until {@link #complete} publishes them; after that, any thread may read the outcome.
 */
public abstract class Operation {
    public final MessageSpace space;
    public final String name;

    /** The program's source line, if somebody has looked it up. */
    public @Nullable String origin;

    @Nullable
    Failure failure;

    boolean cancelled;

    private @Nullable Operation whole;
    private @Nullable Callback callbacks;
    /** Set with release order and read with acquire order. A volatile store would also wait for all earlier ones, twice a message. */
    private boolean over;

    private record Callback(Runnable action, @Nullable Callback next) {}

    protected Operation(MessageSpace space, String name) {
        this.space = space;
        this.name = name;
    }

    /** Starts the operation, or starts it again. */
    public abstract void begin();

    /** Begins it as a part of another, whose {@link #partCompleted} is called at its end. */
    public final void beginFor(Operation newWhole) {
        whole = newWhole;
        begin();
    }

    /** The same for an operation that has begun, and is not over. */
    public final void attachTo(Operation newWhole) {
        whole = newWhole;
    }

    /** What it is a part of, until it is over. */
    public final @Nullable Operation whole() {
        return whole;
    }

    /** It may be called from within a transport's poll. */
    protected void partCompleted() {}

    /** The action runs once, at the end, perhaps within a transport's poll. It must not wait or throw. */
    public void addCallback(Runnable action) {
        callbacks = new Callback(action, callbacks);
    }

    @SuppressWarnings("ReferenceEquality")
    public void removeCallback(Runnable action) {
        Callback rest = null;
        for (Callback each = callbacks; each != null; each = each.next) {
            rest = each.action == action ? rest : new Callback(each.action, rest);
        }
        callbacks = rest;
    }

    /** Cancels it if that is still possible. Only while it is not over. */
    public void withdraw() {
        throw exception(new Failure(ErrorClass.REQUEST, -1, "it cannot be cancelled"));
    }

    /** Of one that deals with a peer itself: fails it, unless it has met its partner. */
    public void giveUp(Failure why) {}

    /** Of the same: the rank of its space that it needs, or a negative number if any will do. */
    public int awaitedMember() {
        return Comm.ANY_SOURCE;
    }

    /** That rank's number in the world. */
    public final int awaitedPeer() {
        return space.peerOrSpecial(awaitedMember());
    }

    /** The part that reads the program's send buffer, if it is a point-to-point operation. */
    public @Nullable Send outgoing() {
        return null;
    }

    /** The part that fills the program's receive buffer, likewise. */
    public @Nullable Receive incoming() {
        return null;
    }

    /** Whether it, or a part of it, was cancelled. */
    public boolean wasWithdrawn() {
        return cancelled;
    }

    public Status status() {
        return cancelled ? MessageStatus.CANCELLED : MessageStatus.EMPTY;
    }

    public boolean isOver() {
        boolean seen = over;
        VarHandle.acquireFence();
        return seen;
    }

    public final @Nullable Failure failure() {
        return failure;
    }

    /** For {@link #begin}. */
    protected final void reset() {
        if (over) {
            failure = null;
            cancelled = false;
            over = false;
        }
    }

    /** Keeps the first failure. Null does nothing. */
    public final void fail(@Nullable Failure why) {
        if (failure == null) {
            failure = why;
        }
    }

    /** For one that has only begun: fails and completes it, unless there is no reason. Returns whether it has. */
    final boolean endIf(@Nullable Failure why) {
        if (why != null) {
            fail(why);
            complete();
        }
        return why != null;
    }

    public final void complete() {
        assert !over : name;
        if (whole == null && callbacks == null) {
            VarHandle.releaseFence();
            over = true;
        } else {
            completeAndTell();
        }
    }

    private void completeAndTell() {
        Operation above = whole;
        Callback first = callbacks;
        whole = null;
        callbacks = null;
        VarHandle.releaseFence();
        over = true;
        for (Callback each = first; each != null; each = each.next) {
            each.action.run();
        }
        if (above != null) {
            above.partCompleted();
        }
    }

    public final MpiException exception(Failure why) {
        return why.exception(name, space.rank());
    }
}
