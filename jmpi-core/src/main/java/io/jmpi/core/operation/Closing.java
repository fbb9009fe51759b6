package io.jmpi.core.operation;

import io.jmpi.core.progress.Engine;
import io.jmpi.core.protocol.Operation;
import io.jmpi.spi.Failure;
import org.jspecify.annotations.Nullable;

/**
 * The wait of a {@code close}, which cannot know whether an exception is unwinding. It lasts as long as a peer may still
 * come, and fails once the watch has shown that one waits for this rank instead.
 */
public final class Closing extends Operation {
    /** The resource, in words. */
    public final String what;

    /** Not to be looked at once this is over, since its owner may have started it anew. */
    public final Operation awaited;

    private @Nullable Failure outcome;

    /** Under the lock. */
    Closing(Context context, String what, Operation awaited) {
        super(context, "close");
        this.what = what;
        this.awaited = awaited;
        if (awaited.isOver()) {
            onAwaitedOver();
        } else {
            awaited.addCallback(this::onAwaitedOver);
        }
    }

    /**
     * Returns once the operation is over, well or badly, and defers interrupts. If it throws, the operation goes on.
     *
     * @param context if it is {@linkplain Context#markClosing marked}, the operation needs all its ranks to come
     */
    public static void await(Context context, String what, Operation awaited) {
        if (!awaited.isOver()) {
            context.engine.locked(() -> new Closing(context, what, awaited)).await();
        }
    }

    /** The same. Returns the operation's failure. */
    @Nullable
    Failure await() {
        Engine engine = Context.of(this).engine;
        engine.await(this, false, Engine.FOREVER);
        engine.report(this);
        return outcome;
    }

    private void onAwaitedOver() {
        if (!isOver()) {
            outcome = awaited.failure();
            complete();
        }
    }

    /** What it waits for has begun already. */
    @Override
    public void begin() {}
}
