package io.jmpi.bench.compare;

import io.jmpi.bench.result.Measurement;
import java.util.List;
import java.util.stream.Stream;

/** One line of the table, by the name that both yardsticks know it by: {@code latency-8}, {@code overlap-send}. */
public record Row(String name) {
    public static final List<Row> ALL =
            Stream.of("""
            latency-8 latency-1024 latency-16384 latency-262144 latency-4194304 burst-8 barrier-0
            allreduce-8 allreduce-16384 allreduce-4194304 bcast-8 bcast-16384 bcast-4194304
            alltoall-16384 alltoall-4194304 overlap-send overlap-receive""".split("\\s+", -1)).map(Row::new).toList();

    private static final int OVERLAP_BYTES = 4 << 20;

    boolean isLatency() {
        return benchmark().equals("latency");
    }

    /** Its figure is a percentage, not a time, and has no ratio. */
    boolean isOverlap() {
        return benchmark().equals("overlap");
    }

    int bytes() {
        return isOverlap() ? OVERLAP_BYTES : Integer.parseInt(suffix());
    }

    Measurement measurement(int ranks, int rounds, double figure) {
        return isOverlap()
                ? new Measurement(benchmark(), suffix(), "", ranks, bytes(), rounds, 0, null, null, figure, "%", null)
                : new Measurement(benchmark(), "", "", ranks, bytes(), rounds, figure, null, null, figure, "us", null);
    }

    private String benchmark() {
        return name.substring(0, name.indexOf('-'));
    }

    private String suffix() {
        return name.substring(name.indexOf('-') + 1);
    }
}
