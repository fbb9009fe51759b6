package io.jmpi.core.engine;

import org.jspecify.annotations.Nullable;

/**
 * The wait of a {@code close}, which cannot know whether an exception is unwinding. It lasts as long as a peer may still
 * come, and fails once a {@link StuckSearch} has shown that one waits for this rank instead.
 */
public final class Closing extends Operation {
    /** The resource, in words. */
    final String what;

    final Operation awaited;
    final long since = System.nanoTime();

    @Nullable
    StuckSearch search;

    boolean reported;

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
            context.engine.await(closing, false, Waiter.FOREVER);
            if (!awaited.isOver()) {
                closing.report();
            }
        }
    }

    static boolean isUnderWay(Engine engine) {
        for (Progress.Wait wait : engine.progress.sleepers.values()) {
            if (wait.operation() instanceof Closing) {
                return true;
            }
        }
        return false;
    }

    /** Whether a thread is in a close that may yet throw, so that a deadlock must not end the job and hide why. */
    static boolean mayThrow(Engine engine) {
        for (Progress.Wait wait : engine.progress.sleepers.values()) {
            if (wait.operation() instanceof Closing closing && (closing.search == null || !closing.search.yields)) {
                return true;
            }
        }
        return false;
    }

    /** What it waits for has begun already. */
    @Override
    void begin() {}

    boolean needsAllMembers() {
        return context.log != null && context.log.closing;
    }

    @Override
    public boolean isOver() {
        return awaited.isOver() || super.isOver();
    }

    @Override
    void addSleeper(Thread thread) {
        super.addSleeper(thread);
        awaited.addSleeper(thread);
    }

    @Override
    void removeSleeper(Thread thread) {
        super.removeSleeper(thread);
        awaited.removeSleeper(thread);
    }
}
