package io.jmpi.bench.compare;

import io.jmpi.bench.result.Measurement;
import java.util.Set;

/** One line of the table, by the name that both programs know it by: {@code latency-8}, {@code cold-1000-steps}. */
public record Row(String name) {
    private static final int OVERLAP_BYTES = 4 << 20;
    private static final Set<String> BETWEEN_TWO = Set.of("latency", "burst", "wildcard", "probe", "ssend", "stream");

    boolean isLatency() {
        return benchmark().equals("latency");
    }

    /** Its figure is a percentage, not a time, and has no ratio. */
    boolean isOverlap() {
        return benchmark().equals("overlap");
    }

    /**
     * Whether the row favours jmpi for a reason that a program cannot count on: only two ranks talk while jmpi's others sleep and
     * those of C spin, or its messages share packets.
     */
    boolean flatters(int ranks, boolean tcp) {
        return (ranks > 2 && BETWEEN_TWO.contains(benchmark()))
                || (tcp && benchmark().equals("burst"));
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
