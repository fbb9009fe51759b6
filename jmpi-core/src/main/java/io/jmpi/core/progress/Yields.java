package io.jmpi.core.progress;

/**
 * Whether it pays a waiting thread to yield its core. Among ranks that all wait, a yield is the cheapest way to take turns. But a
 * thread that computes keeps the core for its whole time slice, while one that is woken from sleep gets it at once. So after a
 * yield that lost a slice, waits sleep instead, and for longer each time that the next yield is lost too. The JNI library's
 * idling.c is the twin, for the waits that run there. Under the engine's lock.
 */
final class Yields {
    private static final long LOST_SLICE_NANOS = 700_000;
    private static final long FIRST_PAUSE_NANOS = 4_000_000;
    private static final long LONGEST_PAUSE_NANOS = 1_000_000_000;

    /** Under a quota a yield gives nothing back. */
    private final boolean never;

    private long pauseNanos;
    private long pauseEnd;

    Yields(boolean never) {
        this.never = never;
    }

    boolean pay(long now) {
        return !never && (pauseNanos == 0 || now - pauseEnd >= 0);
    }

    void note(long start, long end) {
        if (end - start > LOST_SLICE_NANOS) {
            boolean again = pauseNanos > 0 && start - pauseEnd < pauseNanos;
            pauseNanos = again ? Math.min(4 * pauseNanos, LONGEST_PAUSE_NANOS) : FIRST_PAUSE_NANOS;
            pauseEnd = end + pauseNanos;
        }
    }
}
