package io.jmpi.cli.doctor;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import java.time.Duration;

/** A moment by this process's clock. */
record Deadline(long nanoTime) {
    static final String MISSED = "no answer in time";

    static Deadline in(Duration time) {
        return new Deadline(System.nanoTime() + time.toNanos());
    }

    Deadline plus(Duration time) {
        return new Deadline(nanoTime + time.toNanos());
    }

    long nanosLeft() {
        return Math.max(0, nanoTime - System.nanoTime());
    }

    boolean isPast() {
        return nanosLeft() == 0;
    }

    /** The check for a wait of a port. */
    void check() {
        if (isPast()) {
            throw new MpiException(ErrorClass.PORT, MISSED);
        }
    }
}
