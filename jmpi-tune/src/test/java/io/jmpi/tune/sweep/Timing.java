package io.jmpi.tune.sweep;

/** What is known of an algorithm's time in the simulator: that very time if {@code exact}, or else a lower bound. */
record Timing(double seconds, boolean exact) {}
