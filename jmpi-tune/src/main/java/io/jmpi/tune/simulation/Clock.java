package io.jmpi.tune.simulation;

import java.util.ArrayDeque;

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
    private final ArrayDeque<Runnable> present = new ArrayDeque<>();
    private double now;

    double now() {
        return now;
    }

    boolean isDue(double time) {
        return time <= now * (1 + ROUNDING);
    }

    void at(double time, Runnable action) {
        if (time <= now) {
            present.add(action);
        } else {
            set(new Alarm(action), time);
        }
    }

    void set(Alarm alarm, double time) {
        alarms.put(alarm, time);
    }

    /** Runs all that is due at the next moment. Returns false if nothing is left. */
    boolean advance() {
        if (present.isEmpty()) {
            if (alarms.isEmpty()) {
                return false;
            }
            now = Math.max(now, alarms.leastKey());
        }
        while (true) {
            if (!present.isEmpty()) {
                present.removeFirst().run();
            } else if (!alarms.isEmpty() && isDue(alarms.leastKey())) {
                alarms.take().action.run();
            } else {
                return true;
            }
        }
    }
}
