package io.jmpi.cli.doctor;

import java.util.stream.DoubleStream;

/** Statistics that a few wild values do not move. Each needs at least one value, and returns one of them. */
final class Quantiles {
    private Quantiles() {}

    /** The higher of two in the middle. */
    static double median(DoubleStream values) {
        double[] sorted = values.sorted().toArray();
        return sorted[sorted.length / 2];
    }

    /** A quarter of the values are at least this. */
    static double upperQuartile(DoubleStream values) {
        double[] sorted = values.sorted().toArray();
        return sorted[sorted.length - Math.ceilDiv(sorted.length, 4)];
    }

    static double lowerQuartile(DoubleStream values) {
        return -upperQuartile(values.map(value -> -value));
    }
}
