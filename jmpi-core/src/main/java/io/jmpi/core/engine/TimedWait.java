package io.jmpi.core.engine;

/** Stands for an operation in a wait with a timeout. The program may cancel it next, so the wait does not need it. */
final class TimedWait extends Operation {
    private final Operation awaited;

    TimedWait(Operation awaited) {
        super(awaited.context, awaited.name);
        this.awaited = awaited;
    }

    /** What it stands for has begun already. */
    @Override
    void begin() {}

    @Override
    public boolean isOver() {
        return awaited.isOver();
    }

    @Override
    void addSleeper(Thread thread, boolean needsThisOne) {
        awaited.addSleeper(thread, false);
    }

    @Override
    void removeSleeper(Thread thread) {
        awaited.removeSleeper(thread);
    }
}
