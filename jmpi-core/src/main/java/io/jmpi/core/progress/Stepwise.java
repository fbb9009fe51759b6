package io.jmpi.core.progress;

import io.jmpi.core.protocol.MessageSpace;
import io.jmpi.core.protocol.Operation;
import org.jspecify.annotations.Nullable;

/**
 * An operation that goes on in steps, each after one of its parts has ended. Either a blocking call {@linkplain Engine#drive
 * drives} it, or it is begun, and then whoever makes progress resumes it.
 */
public abstract class Stepwise extends Operation {
    /** Its place among those that are running, and how it was counted there. */
    int place;

    boolean attentive;
    boolean standingBy;

    private final Progress progress;

    protected Stepwise(Engine engine, MessageSpace space, String name) {
        super(space, name);
        progress = engine.progress;
    }

    /** Under the lock: gets ready for the first step. */
    protected abstract void rewind();

    /**
     * Under the lock: runs steps until one must wait. Returns the part that it waits for, or itself if it needs {@link
     * #compute}, or null at the end, when its caller completes it.
     */
    protected abstract @Nullable Operation advance();

    /** Without the lock: work that is long, or the program's own. It must not throw. */
    protected void compute() {}

    /** Whether any frame may let it go on. If not, only urgent ones need wake a helper. */
    protected boolean needsEveryFrame() {
        return true;
    }

    /** Whether it waits only for a short request that may never come, as a posted receive does. */
    protected boolean standsBy() {
        return false;
    }

    @Override
    public void begin() {
        rewind();
        progress.launch(this);
    }

    /** Not resumed here, since a transport may be in mid-poll. */
    @Override
    protected final void partCompleted() {
        progress.schedule(this);
    }
}
