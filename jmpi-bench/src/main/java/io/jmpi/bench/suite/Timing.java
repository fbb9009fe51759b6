package io.jmpi.bench.suite;

import io.jmpi.bench.result.Measurement;
import org.HdrHistogram.Histogram;
import org.jspecify.annotations.Nullable;

/** The samples of one kernel, each the mean time of an operation in a batch. */
final class Timing {
    private static final int SIGNIFICANT_DIGITS = 3;
    private static final int MOST_REPEATS = 1 << 20;
    private static final int MOST_GROWTH = 16;

    final Kernel kernel;

    /** Of whole batches, which are all of one length, so that no fraction of a nanosecond is lost. */
    private final Histogram batchNanos = new Histogram(SIGNIFICANT_DIGITS);

    private int repeats;

    Timing(Kernel kernel) {
        this.kernel = kernel;
        repeats = kernel.leastRepeats();
    }

    int repeats() {
        return repeats;
    }

    /** Lengthens the batch, and forgets the samples, if this one was too short. */
    boolean lengthenedAfter(long nanos) {
        if (nanos >= kernel.leastNanos() || repeats == MOST_REPEATS) {
            return false;
        }
        // With room to spare, so that a sample which is a little faster does not start it all again.
        double growth = Math.min(MOST_GROWTH, 1.5 * (double) kernel.leastNanos() / (double) Math.max(1, nanos));
        repeats = (int) Math.min(MOST_REPEATS, Math.ceil(repeats * growth));
        clear();
        return true;
    }

    void record(long nanos) {
        batchNanos.recordValue(Math.max(1, nanos));
    }

    void clear() {
        batchNanos.reset();
    }

    long samples() {
        return batchNanos.getTotalCount();
    }

    double medianMicros() {
        return micros(50);
    }

    Measurement toMeasurement(Point point, String variant, double value, String unit, @Nullable Boolean passed) {
        return new Measurement(
                point.benchmark,
                variant,
                point.bytes == 0 ? "" : point.memory,
                point.ranks,
                point.bytes,
                samples(),
                medianMicros(),
                micros(75) - micros(25),
                micros(99),
                value,
                unit,
                passed);
    }

    private double micros(double percentile) {
        return (double) batchNanos.getValueAtPercentile(percentile) / 1e3 / repeats / kernel.operationsPerRepeat();
    }
}
