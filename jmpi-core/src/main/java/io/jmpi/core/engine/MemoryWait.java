package io.jmpi.core.engine;

/**
 * Waits until another rank has stored something in shared memory. Each progress step looks, and that rank wakes those that
 * sleep. It can be run any number of times.
 */
public abstract class MemoryWait extends Operation {
    protected MemoryWait(Context context, String name) {
        super(context, name);
    }

    /** Under the lock. */
    protected abstract boolean isDue();

    /** What it waits for, in a report. */
    protected abstract String awaited();

    @Override
    final void begin() {
        reset();
        context.engine.progress.memoryWaits.add(this);
    }

    @Override
    final void giveUp(Failure why) {
        if (context.engine.progress.memoryWaits.remove(this)) {
            fail(why);
            complete();
        }
    }
}
