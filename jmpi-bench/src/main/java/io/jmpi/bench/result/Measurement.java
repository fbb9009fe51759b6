package io.jmpi.bench.result;

import org.jspecify.annotations.Nullable;

/**
 * One row of results. The components' names are those of the file format.
 *
 * @param benchmark such as {@code latency} or {@code allreduce}
 * @param variant what tells rows of one benchmark apart, such as an algorithm; or empty
 * @param memory {@code array}, {@code native}, or empty
 * @param bytes the message size
 * @param medianMicros the time of one operation; for a collective, on its slowest rank
 * @param spreadMicros the distance between the quartiles; null if the source does not give it, like the next
 * @param value the figure by which the benchmark is known, in {@code unit}
 * @param unit {@code us}, {@code MB/s}, {@code KB/s}, {@code msg/s}, {@code transactions/s}, {@code %} or {@code ratio}
 * @param passed a guideline's verdict, and null for other benchmarks
 */
public record Measurement(
        String benchmark,
        String variant,
        String memory,
        int ranks,
        long bytes,
        long samples,
        double medianMicros,
        @Nullable Double spreadMicros,
        @Nullable Double p99Micros,
        double value,
        String unit,
        @Nullable Boolean passed) {
    public Measurement {
        Run.require(
                benchmark != null && variant != null && memory != null && unit != null,
                "a measurement lacks its benchmark, variant, memory or unit");
        Run.require(
                ranks >= 1 && bytes >= 0 && medianMicros >= 0,
                "a measurement of " + benchmark + " has no ranks, or a negative size or time");
        Run.require(
                Double.isFinite(medianMicros) && Double.isFinite(value),
                "a measurement of " + benchmark + " is not finite");
    }
}
