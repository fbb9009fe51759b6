package io.jmpi.bench.suite;

import io.jmpi.bench.result.Measurement;
import java.io.PrintStream;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Prints the table row by row, and now and then how far the job is. */
final class Terminal {
    private static final long NANOS_BETWEEN_REPORTS = 5_000_000_000L;

    private final PrintStream table;
    private final PrintStream progress;
    private final int points;
    private final long start = System.nanoTime();
    private long reportedAt = start;
    private int done;
    private String heading = "";

    Terminal(PrintStream table, PrintStream progress, int points) {
        this.table = table;
        this.progress = progress;
        this.points = points;
    }

    void title(int ranks, Map<String, String> system) {
        table.printf(
                Locale.ROOT,
                "Ranks: %d. Hosts: %s. Transport: %s. Provider: %s.%n",
                ranks,
                system.get("hosts"),
                system.get("transport"),
                system.get("provider"));
        table.println(
                "Times are in us for one operation. A sample is the mean of a batch if the operation is short or");
        table.println("part of a stream. The spread (between the quartiles) and the 99th percentile are of samples.");
    }

    void row(Definition definition, Measurement row) {
        String title = row.benchmark() + (row.memory().isEmpty() ? "" : " (" + row.memory() + ")");
        boolean isTime = row.unit().equals("us");
        if (!title.equals(heading)) {
            heading = title;
            table.println();
            table.println(title + ": " + definition.explanation());
            line("bytes", "samples", "median", "spread", "p99", isTime ? "" : row.unit(), "");
        }
        Boolean passed = row.passed();
        line(
                String.valueOf(row.bytes()),
                String.valueOf(row.samples()),
                number(row.medianMicros()),
                number(row.spreadMicros()),
                number(row.p99Micros()),
                isTime ? "" : number(row.value()),
                (passed == null ? "" : passed ? "pass  " : "FAIL  ") + row.variant());
    }

    void note(String text) {
        progress.println("jmpi bench: " + text);
    }

    void pointDone() {
        done++;
        long now = System.nanoTime();
        if (done < points && now - reportedAt >= NANOS_BETWEEN_REPORTS) {
            reportedAt = now;
            long secondsLeft = (long) Math.ceil((double) (now - start) / 1e9 * (points - done) / done);
            note(done + " of " + points + " points, about " + secondsLeft + " s left in this job");
        }
    }

    private void line(
            String bytes, String samples, String median, String spread, String p99, String value, String remark) {
        table.println(String.format(
                        Locale.ROOT,
                        "%10s %8s %11s %10s %11s %14s  %s",
                        bytes,
                        samples,
                        median,
                        spread,
                        p99,
                        value,
                        remark)
                .stripTrailing());
    }

    private static String number(@Nullable Double value) {
        if (value == null) {
            return "-";
        }
        return String.format(Locale.ROOT, value < 10 ? "%.3f" : value < 1000 ? "%.1f" : "%.0f", value);
    }
}
