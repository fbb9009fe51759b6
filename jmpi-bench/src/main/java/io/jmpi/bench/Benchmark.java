package io.jmpi.bench;

/** What {@code jmpi bench} can measure. */
public enum Benchmark {
    OVERLAP,
    PROGRESS
}
