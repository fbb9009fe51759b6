package io.jmpi.tune.simulation;

/** Simulated time in seconds, and what is due when. */
final class Clock {
    /** Times that differ only by rounding are one moment, so that symmetric traffic is solved once. */
    private static final double ROUNDING = 1e-12;

    /** Something due. It can be put off or brought forward. */
    static final class Alarm extends Heap.Entry {
        private final Runnable action;

        Alarm(Runnable action) {
            this.action = action;
        }
    }

    private final Heap<Alarm> alarms = new Heap<>();
    private double now;

    double now() {
        return now;
    }

    void at(double time, Runnable action) {
        set(new Alarm(action), time);
    }

    void set(Alarm alarm, double time) {
        alarms.put(alarm, time);
    }

    /** Runs all that is due at the next moment. Returns false if nothing is left. */
    boolean advance() {
        if (alarms.isEmpty()) {
            return false;
        }
        now = Math.max(now, alarms.leastKey());
        while (!alarms.isEmpty() && alarms.leastKey() <= now * (1 + ROUNDING)) {
            alarms.take().action.run();
        }
        return true;
    }
}
