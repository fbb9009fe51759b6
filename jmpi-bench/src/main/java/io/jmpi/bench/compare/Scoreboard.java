package io.jmpi.bench.compare;

import io.jmpi.bench.compare.Column.Role;
import io.jmpi.bench.result.Machine;
import io.jmpi.bench.result.Measurement;
import io.jmpi.bench.result.Run;
import io.jmpi.bench.result.RunFiles;
import io.jmpi.text.TextFiles;
import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalDouble;

/** Turns the rounds of each row into a line of the table and into the result files, which are always up to date. */
final class Scoreboard {
    private final Comparison comparison;
    private final List<Column> columns;
    private final String started = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
    private final Map<Column, List<Measurement>> measurements = new LinkedHashMap<>();
    private final Map<String, Double> ratios = new LinkedHashMap<>();
    private final List<String> leftOut = new ArrayList<>();
    private final StringBuilder table = new StringBuilder();
    private int rowsDone;

    Scoreboard(Comparison comparison, List<Column> columns) {
        this.comparison = comparison;
        this.columns = columns;
    }

    void begin() throws IOException {
        StringBuilder line = new StringBuilder(label("us (overlap: %)"));
        for (Column column : columns) {
            line.append(cell(column.name())).append(column.role() == Role.JMPI ? cell("ratio") : "");
        }
        print(line.toString());
    }

    /** Each list has one figure for each round. A floor may be absent. */
    void add(Row row, Map<Column, List<Double>> rounds) throws IOException {
        rowsDone++;
        StringBuilder line = new StringBuilder(label(row.name()));
        for (Column column : columns) {
            List<Double> figures = rounds.get(column);
            if (figures == null) {
                line.append(cell("-"));
                continue;
            }
            double median = median(figures);
            line.append(cell(String.format(Locale.ROOT, row.isOverlap() ? "%.0f" : "%.3f", median)));
            measurements
                    .computeIfAbsent(column, _ -> new ArrayList<>())
                    .add(row.measurement(comparison.ranks(), figures.size(), median));
            if (column.role() == Role.JMPI && row.isOverlap()) {
                line.append(cell("-"));
            } else if (column.role() == Role.JMPI) {
                double ratio = ratio(figures, rounds);
                ratios.put(row.name(), ratio);
                if (row.flatters(comparison.ranks(), comparison.carrier().isTcp())) {
                    leftOut.add(row.name());
                }
                line.append(cell(String.format(Locale.ROOT, "%.2f", ratio)));
            }
        }
        save();
        print(line.toString());
    }

    void end() throws IOException {
        if (!leftOut.isEmpty()) {
            print("not in the mean, since they can flatter jmpi here: " + String.join(", ", leftOut));
        }
        OptionalDouble logarithm = ratios.entrySet().stream()
                .filter(row -> !leftOut.contains(row.getKey()))
                .mapToDouble(row -> Math.log(row.getValue()))
                .average();
        if (logarithm.isPresent()) {
            Map.Entry<String, Double> worst = Collections.max(ratios.entrySet(), Map.Entry.comparingByValue());
            print(String.format(
                    Locale.ROOT,
                    "geometric mean %.2f, worst %.2f (%s)",
                    Math.exp(logarithm.orElseThrow()),
                    worst.getValue(),
                    worst.getKey()));
        }
    }

    /** The machine's speed drifts, so jmpi is only ever divided by the best C library of the same round. */
    private static double ratio(List<Double> jmpi, Map<Column, List<Double>> rounds) {
        List<Double> each = new ArrayList<>();
        for (int round = 0; round < jmpi.size(); round++) {
            double best = Double.POSITIVE_INFINITY;
            for (Map.Entry<Column, List<Double>> entry : rounds.entrySet()) {
                if (entry.getKey().role() == Role.C_LIBRARY) {
                    best = Math.min(best, entry.getValue().get(round));
                }
            }
            each.add(jmpi.get(round) / best);
        }
        return median(each);
    }

    private static double median(List<Double> values) {
        List<Double> sorted = values.stream().sorted().toList();
        return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
    }

    private void save() throws IOException {
        for (Column column : measurements.keySet()) {
            List<Measurement> rows = Objects.requireNonNull(measurements.get(column));
            Map<String, String> system = Machine.describe();
            if (column.role() != Role.JMPI) {
                system.remove("jvm");
            }
            system.put(column.role() == Role.FLOOR ? "floor" : "library", column.description());
            boolean complete = rowsDone == comparison.rows().size()
                    && rows.size()
                            == comparison.rows().stream()
                                    .filter(column.covers())
                                    .count();
            RunFiles.writeJson(
                    new Run(column.name(), started, complete, system, settings(column), rows),
                    comparison.folder().resolve(column.name() + ".json"));
        }
    }

    private Map<String, String> settings(Column column) {
        Map<String, String> settings = new LinkedHashMap<>();
        settings.put("command", "jmpi bench compare");
        settings.put("rounds", String.valueOf(comparison.rounds()));
        if (column.role() != Role.FLOOR) {
            settings.put("transport", comparison.carrier().label);
        }
        return settings;
    }

    private void print(String line) throws IOException {
        TextFiles.write(
                comparison.folder().resolve("table.txt"), table.append(line).append('\n'));
        System.out.println(line);
    }

    private static String label(String text) {
        return String.format("%-20s", text);
    }

    private static String cell(String text) {
        return String.format(" %11s", text);
    }
}
