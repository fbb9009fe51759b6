package io.jmpi.cli.bench;

import io.jmpi.bench.suite.Catalog;
import io.jmpi.cli.OtherLoad;
import io.jmpi.cli.Refusal;
import io.jmpi.core.profile.KnownSettings;
import io.jmpi.core.settings.Setting;
import io.jmpi.core.settings.Settings;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** The jobs of one {@code jmpi bench}. All are planned, and so checked, before the first starts. */
final class BenchSweep {
    interface Step {
        String title();

        /** A guess at its duration, in proportion to other steps'. */
        int weight();

        /** Returns an exit code. */
        int run(BenchResults results) throws IOException, InterruptedException;
    }

    private final BenchOptions options;
    private final List<Step> steps = new ArrayList<>();

    BenchSweep(BenchOptions options) throws Refusal, IOException {
        this.options = options;
        List<String> benchmarks = options.benchmarks();
        if (options.algorithms && benchmarks.stream().map(Catalog::collectiveOf).allMatch(Optional::isEmpty)) {
            throw Refusal.usage("--algorithms needs a collective among the benchmarks, such as bcast");
        }
        for (int ranks : options.ranks()) {
            if (!benchmarks.isEmpty()) {
                steps.add(BenchJob.of(ranks + " ranks", options.launcherOptions(ranks), options.selection(benchmarks)));
            }
            if (options.algorithms) {
                addAlgorithms(ranks, benchmarks);
            }
            if (options.includesStartUp()) {
                steps.add(StartUp.of(ranks, options));
            }
        }
    }

    private void addAlgorithms(int ranks, List<String> benchmarks) throws Refusal, IOException {
        for (Setting<?> setting : KnownSettings.all()) {
            List<String> affected = benchmarks.stream()
                    .filter(benchmark -> Catalog.collectiveOf(benchmark)
                            .filter(collective -> setting.name().equals("jmpi.collective." + collective))
                            .isPresent())
                    .toList();
            if (affected.isEmpty()) {
                continue;
            }
            if (Settings.ofProcess(options.settings()).given(setting) != null) {
                throw Refusal.usage("--algorithms contradicts the setting " + setting.name() + ". Leave one out.");
            }
            for (String algorithm : BenchLists.items(setting.expected())) {
                if (!algorithm.equals(setting.defaultText())) {
                    String forced = setting.name() + "=" + algorithm;
                    List<String> words = options.launcherOptions(ranks);
                    words.add("-D" + forced);
                    steps.add(BenchJob.of(ranks + " ranks, " + forced, words, options.selection(affected)));
                }
            }
        }
    }

    /** Stops at the first job that fails, and returns its exit code. */
    int run() throws IOException, InterruptedException, Refusal {
        BenchOutput output = new BenchOutput(options.output);
        output.requireWritable();
        OtherLoad.warn(Bench::report);
        BenchResults results = new BenchResults(options.name, output);
        boolean complete = false;
        try {
            int exitCode = runSteps(results);
            complete = exitCode == 0;
            return exitCode;
        } finally {
            results.finish(complete);
        }
    }

    private int runSteps(BenchResults results) throws IOException, InterruptedException {
        long started = System.nanoTime();
        long total = steps.stream().mapToLong(Step::weight).sum();
        long done = 0;
        for (int i = 0; i < steps.size(); i++) {
            Step step = steps.get(i);
            if (steps.size() > 1) {
                Duration spent = Duration.ofNanos(System.nanoTime() - started);
                String left =
                        i == 0 ? "" : timeLeft(spent.multipliedBy(total - done).dividedBy(done));
                Bench.report("part " + (i + 1) + " of " + steps.size() + ": " + step.title() + left);
            }
            int exitCode = step.run(results);
            if (exitCode != 0) {
                return exitCode;
            }
            done += step.weight();
        }
        return 0;
    }

    private static String timeLeft(Duration left) {
        return String.format(Locale.ROOT, "; about %d:%02d left in all", left.toMinutes(), left.toSecondsPart());
    }
}
