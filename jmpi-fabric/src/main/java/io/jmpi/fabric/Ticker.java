package io.jmpi.fabric;

/** One reason for the helper to look up at intervals. {@link #need} runs under the engine's lock, the rest on the helper. */
final class Ticker {
    private final int millis;

    /** Ticks go on this long after the last need, since starting them costs the caller a wake-up. */
    private final int spareTicks;

    private volatile boolean needed;
    private volatile boolean neededLately;
    private volatile boolean running;
    private int idleTicks;

    Ticker(int millis, int spareTicks) {
        this.millis = millis;
        this.spareTicks = spareTicks;
    }

    /** Returns whether the helper must be woken to start ticking. */
    boolean need(boolean now) {
        if (now == needed) {
            return false;
        }
        // This writes the need and then reads running; tick does the reverse, so one sees the other.
        needed = now;
        if (now && !neededLately) {
            neededLately = true;
        }
        if (!now || running) {
            return false;
        }
        running = true;
        return true;
    }

    /** The longest that the helper may sleep. */
    int millis() {
        return running ? millis : Integer.MAX_VALUE;
    }

    /** Counts a tick, and tells whether there is a need. */
    boolean tick() {
        if (needed || neededLately) {
            neededLately = false;
            idleTicks = 0;
        } else if (running && ++idleTicks >= spareTicks) {
            idleTicks = 0;
            running = false;
            if (needed) {
                running = true;
            }
        }
        return needed;
    }
}
