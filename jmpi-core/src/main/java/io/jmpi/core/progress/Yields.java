package io.jmpi.core.progress;

/**
 * Whether it pays a waiting thread to yield its core. Among ranks that all wait, a yield is the cheapest way to take turns. But a
 * thread that computes keeps the core for its whole time slice, while one that is woken from sleep gets it at once. A wait is
 * <em>lost</em> if what it waited for came during such a slice. That happens to any job now and then, to a compiler or to a rank
 * that is late. So a lost wait runs up a debt, the others pay it off, and only while it is high do waits sleep instead. The JNI
 * library's idling.c is the twin, for the waits that run there. Under the engine's lock.
 */
final class Yields {
    private static final long LOST_SLICE_NANOS = 700_000;
    private static final long LONGEST_PAUSE_NANOS = 1_000_000_000;

    // In waits that are not lost. A pause is as many times the lost slice as the debt is too high.
    private static final int DEBT_PER_LOSS = 8;
    private static final int TOLERATED_DEBT = 24;
    private static final int MOST_DEBT = 56;

    /** Under a quota a yield gives nothing back. */
    private final boolean never;

    private int debt;
    private long pauseEnd;

    Yields(boolean never) {
        this.never = never;
    }

    boolean pay(long now) {
        return !never && (debt <= TOLERATED_DEBT || now - pauseEnd >= 0);
    }

    /** For the yield after which a wait found work. */
    void noteLast(long nanos, long end) {
        if (nanos <= LOST_SLICE_NANOS) {
            debt = Math.max(0, debt - 1);
        } else {
            debt = Math.min(MOST_DEBT, debt + DEBT_PER_LOSS);
            pauseEnd = end + Math.min(LONGEST_PAUSE_NANOS, nanos * (debt - TOLERATED_DEBT));
        }
    }
}
