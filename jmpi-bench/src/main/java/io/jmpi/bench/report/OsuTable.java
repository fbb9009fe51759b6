package io.jmpi.bench.report;

import io.jmpi.bench.result.Measurement;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One test in OSU's output: what its title and its columns mean in the terms of {@code jmpi bench}. */
final class OsuTable {
    private static final Map<String, String> PAIR_TESTS = Map.ofEntries(
            Map.entry("latency", "latency"),
            Map.entry("bandwidth", "bandwidth"),
            Map.entry("bidirectionalbandwidth", "bibandwidth"),
            Map.entry("putlatency", "put"),
            Map.entry("getlatency", "get"),
            Map.entry("accumulatelatency", "accumulate"),
            Map.entry("fetchandoplatency", "fetch-and-op"),
            Map.entry("getaccumulatelatency", "get-accumulate"),
            Map.entry("compareandswaplatency", "compare-and-swap"),
            Map.entry("putbandwidth", "put-bandwidth"),
            Map.entry("getbandwidth", "get-bandwidth"),
            Map.entry("putbidirectionalbandwidth", "put-bibandwidth"));
    private static final Map<String, String> GROUP_TESTS = Map.of(
            "multilatency", "multi-latency",
            "multiplebandwidthmessagerate", "multi-bandwidth",
            "broadcastlatency", "bcast",
            "reducescatterlatency", "reduce-scatterv",
            "reducescatterblocklatency", "reduce-scatter");
    private static final Set<String> COLLECTIVES = Set.of(
            "barrier",
            "reduce",
            "allreduce",
            "gather",
            "gatherv",
            "scatter",
            "scatterv",
            "allgather",
            "allgatherv",
            "alltoall",
            "alltoallv",
            "alltoallw");

    /** Headings hold spaces, so each is found by its last word or its unit. */
    private static final Pattern COLUMN = Pattern.compile(
            "size|iterations|validation|messages/s|mb/s|\\([^()]{1,9}\\)|\\b(?:min|max|p\\d\\d)\\b[^()]{0,20}\\([^()]{1,9}\\)");

    private final String benchmark;
    private final boolean isPair;
    private List<String> columns = List.of();

    private OsuTable(String benchmark, boolean isPair) {
        this.benchmark = benchmark;
        this.isPair = isPair;
    }

    /** Takes the words between "OSU" and "Test". Returns null for a test that has no counterpart. */
    static @Nullable OsuTable titled(String title) {
        String key = title.toLowerCase(Locale.ROOT)
                .replaceAll("[^a-z]", "")
                .replaceAll("mpi(cuda|rocm|openacc|sycl)?|onesided|personalizedexchange", "");
        if (PAIR_TESTS.containsKey(key)) {
            return new OsuTable(PAIR_TESTS.get(key), true);
        }
        String collective = key.replaceFirst("latency$", "");
        String benchmark = COLLECTIVES.contains(collective) ? collective : GROUP_TESTS.get(key);
        return benchmark == null ? null : new OsuTable(benchmark, false);
    }

    String benchmark() {
        return benchmark;
    }

    boolean isPair() {
        return isPair;
    }

    /** Takes the columns from a comment, if it is their heading. */
    void readComment(String comment) {
        String text = comment.toLowerCase(Locale.ROOT);
        if (text.matches("#\\s*(size|avg\\s+latency).*(\\(us\\)|mb/s).*")) {
            columns = COLUMN.matcher(text).results().map(MatchResult::group).toList();
        }
    }

    int columnCount() {
        return columns.size();
    }

    /** Whether the times are means over ranks, where {@code jmpi bench} gives the slowest rank's. */
    boolean averagesRanks() {
        return !isPair && !benchmark.startsWith("multi-") && column("max") < 0;
    }

    List<Measurement> measurements(List<String> cells, int ranks) {
        long bytes = column("size") < 0 ? 0 : Long.parseLong(cells.get(column("size")));
        int rateColumn = Math.max(column("mb/s"), column("(mb/s)"));
        if (rateColumn < 0) {
            double micros = Double.parseDouble(cells.get(column("max") < 0 ? column("(us)") : column("max")));
            long samples = column("iterations") < 0 ? 0 : Long.parseLong(cells.get(column("iterations")));
            Double p99 = column("p99") < 0 ? null : Double.valueOf(cells.get(column("p99")));
            return List.of(
                    new Measurement(benchmark, "", "", ranks, bytes, samples, micros, null, p99, micros, "us", null));
        }
        // The time is that of one message in one stream. A megabyte a second is a byte a microsecond.
        double rate = Double.parseDouble(cells.get(rateColumn));
        int streams = benchmark.endsWith("bibandwidth") ? 2 : ranks / 2;
        double micros = rate > 0 ? (double) bytes * streams / rate : 0;
        List<Measurement> rows = new ArrayList<>();
        rows.add(new Measurement(benchmark, "", "", ranks, bytes, 0, micros, null, null, rate, "MB/s", null));
        if (column("messages/s") >= 0) {
            double messages = Double.parseDouble(cells.get(column("messages/s")));
            rows.add(new Measurement(
                    "message-rate", "", "", ranks, bytes, 0, micros, null, null, messages, "msg/s", null));
        }
        return rows;
    }

    private int column(String start) {
        for (int i = 0; i < columns.size(); i++) {
            if (columns.get(i).startsWith(start)) {
                return i;
            }
        }
        return -1;
    }
}
