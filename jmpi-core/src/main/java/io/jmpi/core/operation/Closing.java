package io.jmpi.core.operation;

import io.jmpi.core.progress.Engine;
import io.jmpi.core.protocol.Operation;
import java.util.Objects;

/**
 * The wait of a {@code close}, which cannot know whether an exception is unwinding. It lasts as long as a peer may still
 * come, and fails once the watch has shown that one waits for this rank instead.
 */
public final class Closing extends Operation {
    /** The resource, in words. */
    public final String what;

    public final Operation awaited;

    private Closing(Context context, String what, Operation awaited) {
        super(context, "close");
        this.what = what;
        this.awaited = awaited;
    }

    /**
     * Returns once the operation is over, well or badly, and defers interrupts. If it throws, the operation goes on.
     *
     * @param context if it is {@linkplain Context#markClosing marked}, the operation needs all its ranks to come
     */
    public static void await(Context context, String what, Operation awaited) {
        if (!awaited.isOver()) {
            Closing closing = new Closing(context, what, awaited);
            context.engine.await(closing, false, Engine.FOREVER);
            if (!awaited.isOver()) {
                throw context.engine.exceptionOf(closing, Objects.requireNonNull(closing.failure()));
            }
        }
    }

    /** What it waits for has begun already. */
    @Override
    public void begin() {}

    @Override
    public boolean isOver() {
        return awaited.isOver() || super.isOver();
    }

    @Override
    public void addCallback(Runnable action) {
        super.addCallback(action);
        awaited.addCallback(action);
    }

    @Override
    public void removeCallback(Runnable action) {
        super.removeCallback(action);
        awaited.removeCallback(action);
    }
}
