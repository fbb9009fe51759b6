package io.jmpi.tune.simulation;

import java.util.List;

/**
 * What a run took.
 *
 * @param seconds until the last rank finished
 * @param rankSeconds the same for each rank
 * @param loads of the links that carried any bytes, the busiest first
 */
public record Prediction(double seconds, List<Double> rankSeconds, long messages, List<Load> loads) {
    /** What crossed one link, and the seconds that this takes at its full rate. */
    public record Load(String link, long bytes, long messages, double seconds) {}
}
