package io.jmpi.core.progress;

import io.jmpi.core.protocol.MessageSpace;
import io.jmpi.core.protocol.Operation;
import io.jmpi.spi.Failure;
import org.jspecify.annotations.Nullable;

/**
 * Waits until something has been stored, as a rule by another rank in shared memory. Each progress step looks, and that rank
 * wakes those that sleep. It can be run any number of times.
 */
public abstract class MemoryWait extends Operation {
    private final Progress progress;

    protected MemoryWait(Engine engine, MessageSpace space, String name) {
        super(space, name);
        progress = engine.progress;
    }

    /** Under the lock. */
    protected abstract boolean isDue();

    /** The address of a shared long that changes when it becomes due, or 0 if there is none. */
    protected long watchedAddress() {
        return 0;
    }

    /** That long's value when it was last found not to be due. */
    protected long watchedValue() {
        return 0;
    }

    /** Under the lock, once there is {@link io.jmpi.core.protocol.Damage}: why it may not go on waiting, or null. */
    protected @Nullable Failure whyBarred() {
        return space.whyNoMessages();
    }

    /** Whether any member may end it, beside the one that it names. */
    public boolean isLock() {
        return false;
    }

    /** What it waits for, in a report. */
    public abstract String awaited();

    @Override
    public final void begin() {
        reset();
        progress.watchMemory(this);
    }

    /** Under the lock: does not wait for the next step, before which the watch might take it for hopeless. */
    protected final void endIfDue() {
        if (isDue() && progress.memoryWaits.remove(this)) {
            complete();
        }
    }

    @Override
    public void giveUp(Failure why) {
        if (progress.memoryWaits.remove(this)) {
            fail(why);
            complete();
        }
    }
}
