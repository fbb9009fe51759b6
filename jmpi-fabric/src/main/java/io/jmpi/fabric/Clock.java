package io.jmpi.fabric;

/** The time by which bursts, signs of life and goodbyes go. */
interface Clock {
    Clock SYSTEM = new Clock() {
        @Override
        public long nanos() {
            return System.nanoTime();
        }
    };

    /** As {@link System#nanoTime}. */
    long nanos();
}
