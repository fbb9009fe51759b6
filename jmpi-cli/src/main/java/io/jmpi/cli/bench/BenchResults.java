package io.jmpi.cli.bench;

import io.jmpi.bench.report.HtmlReport;
import io.jmpi.bench.result.Measurement;
import io.jmpi.bench.result.Run;
import io.jmpi.bench.result.RunFiles;
import io.jmpi.bench.suite.Listener;
import java.io.IOException;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Gathers the measurements of a run and keeps them on disk. The JSON file grows during the run, in case the process is
 * killed; all three files are written at the end, or when the JVM is told to stop.
 */
final class BenchResults implements Listener {
    /** Writing takes a core from the ranks, so it is rare. */
    private static final long SAVE_INTERVAL_NANOS = TimeUnit.SECONDS.toNanos(2);

    private final @Nullable String name;
    private final BenchOutput output;
    private final String started = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
    /** The jobs of a sweep may differ, in their hosts for one. */
    private final Map<String, Set<String>> system = new LinkedHashMap<>();

    private final Map<String, String> settings = new LinkedHashMap<>();
    private final List<Measurement> measurements = new ArrayList<>();
    private long nextSave = System.nanoTime();
    private boolean claimed;
    private boolean finished;

    BenchResults(@Nullable String name, BenchOutput output) {
        this.name = name;
        this.output = output;
        Runtime.getRuntime().addShutdownHook(new Thread(this::finishEarly, "jmpi-bench-results"));
    }

    /** The settings are the first job's: later ones differ only in what their measurements record. */
    @Override
    public synchronized void described(Map<String, String> jobSystem, Map<String, String> jobSettings) {
        if (system.isEmpty()) {
            settings.putAll(jobSettings);
        }
        jobSystem.forEach((fact, value) ->
                system.computeIfAbsent(fact, _ -> new LinkedHashSet<>()).add(value));
    }

    synchronized void describedUnlessKnown(Map<String, String> jobSystem, Map<String, String> jobSettings) {
        if (system.isEmpty()) {
            described(jobSystem, jobSettings);
        }
    }

    @Override
    public synchronized void measured(Measurement measurement) {
        measurements.add(measurement);
        if (finished || System.nanoTime() - nextSave < 0) {
            return;
        }
        try {
            saveJson(false);
        } catch (IOException e) {
            Bench.report("cannot write " + output.file(".json") + ", and will try again: " + e);
        }
        nextSave = System.nanoTime() + SAVE_INTERVAL_NANOS;
    }

    /** Only the first call counts. Without a measurement, as on ranks other than 0, no file is touched. */
    synchronized void finish(boolean complete) throws IOException {
        boolean writes = !finished && !measurements.isEmpty();
        finished = true;
        if (!writes) {
            return;
        }
        try {
            Run run = saveJson(complete);
            RunFiles.writeCsv(run, output.file(".csv"));
            HtmlReport.write(List.of(run), output.file(".html"));
        } catch (IOException e) {
            throw new IOException("cannot write the results: " + e, e);
        }
        Bench.report((complete ? "wrote " : "the run is incomplete; what it measured is in ") + output.file(".json")
                + ", " + output.file(".csv") + " and " + output.file(".html"));
    }

    private void finishEarly() {
        try {
            finish(false);
        } catch (IOException e) {
            Bench.report(e.getMessage());
        }
    }

    private Run saveJson(boolean complete) throws IOException {
        if (!claimed) {
            output.claim();
            claimed = true;
        }
        Map<String, String> facts = new LinkedHashMap<>();
        system.forEach((fact, values) -> facts.put(fact, String.join("; ", values)));
        Run run = new Run(
                Objects.requireNonNullElse(name, output.stem()), started, complete, facts, settings, measurements);
        RunFiles.writeJson(run, output.file(".json"));
        return run;
    }
}
