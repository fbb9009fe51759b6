package io.jmpi.core.progress;

import io.jmpi.core.protocol.MessageSpace;
import io.jmpi.core.protocol.Operation;
import io.jmpi.spi.Failure;

/**
 * Waits until another rank has stored something in shared memory. Each progress step looks, and that rank wakes those that
 * sleep. It can be run any number of times.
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

    /** What it waits for, in a report. */
    public abstract String awaited();

    @Override
    public final void begin() {
        reset();
        progress.watchMemory(this);
    }

    @Override
    public final void giveUp(Failure why) {
        if (progress.memoryWaits.remove(this)) {
            fail(why);
            complete();
        }
    }
}
