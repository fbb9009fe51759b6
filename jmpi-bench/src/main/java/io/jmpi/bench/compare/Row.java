package io.jmpi.bench.compare;

import io.jmpi.bench.result.Measurement;

/** One line of the table, by the name that both programs know it by: {@code latency-8}, {@code cold-1000-steps}. */
public record Row(String name) {
    private static final int OVERLAP_BYTES = 4 << 20;

    boolean isLatency() {
        return benchmark().equals("latency");
    }

    /** Its figure is a percentage, not a time, and has no ratio. */
    boolean isOverlap() {
        return benchmark().equals("overlap");
    }

    private boolean isCold() {
        return benchmark().equals("cold");
    }

    int bytes() {
        return isOverlap() ? OVERLAP_BYTES : isCold() ? ColdSteps.HALO * Double.BYTES : Integer.parseInt(suffix());
    }

    Measurement measurement(int ranks, int rounds, double figure) {
        String variant = isCold() ? suffix() : "";
        return isOverlap()
                ? new Measurement(benchmark(), suffix(), "", ranks, bytes(), rounds, 0, null, null, figure, "%", null)
                : new Measurement(
                        benchmark(), variant, "", ranks, bytes(), rounds, figure, null, null, figure, "us", null);
    }

    private String benchmark() {
        return name.substring(0, name.indexOf('-'));
    }

    private String suffix() {
        return name.substring(name.indexOf('-') + 1);
    }
}
