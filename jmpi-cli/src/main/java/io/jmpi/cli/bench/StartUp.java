package io.jmpi.cli.bench;

import io.jmpi.bench.result.Machine;
import io.jmpi.bench.result.Measurement;
import io.jmpi.cli.ExecArguments;
import io.jmpi.cli.Installation;
import io.jmpi.cli.JobPlan;
import io.jmpi.cli.Refusal;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Times whole jobs as a user's shell would: jmpiexec, the ranks' JVMs, one barrier, and the end. */
record StartUp(int ranks, List<String> command, Map<String, String> settings) implements BenchSweep.Step {
    static final String NAME = "startup";

    /** The groups that include it, unless a launcher started the command. */
    static final List<String> GROUPS = List.of("default", "all");

    /** With this many, the median and the quartiles are samples. */
    private static final int SAMPLES = 9;

    static StartUp of(int ranks, BenchOptions options) throws Refusal, IOException {
        List<String> words = options.launcherOptions(ranks);
        words.addAll(List.of("-cp", Installation.cliJar().toString(), StartUpRank.class.getName()));
        // These two only refuse bad options.
        JobPlan.of(new ExecArguments(words.toArray(String[]::new)));
        options.selection(List.of("barrier"));
        List<String> command = new ArrayList<>(Installation.jmpiexec());
        command.addAll(words);
        return new StartUp(ranks, command, options.settings());
    }

    @Override
    public String title() {
        return "start-up of " + ranks + " ranks";
    }

    @Override
    public int weight() {
        return ranks;
    }

    @Override
    public int run(BenchResults results) throws IOException, InterruptedException {
        results.describedUnlessKnown(Machine.describe(), settings);
        double[] micros = new double[SAMPLES];
        // The first job fills the file cache, and is not counted.
        for (int sample = -1; sample < SAMPLES; sample++) {
            long started = System.nanoTime();
            int exitCode = new ProcessBuilder(command).inheritIO().start().waitFor();
            if (exitCode != 0) {
                return exitCode;
            }
            micros[Math.max(0, sample)] = (System.nanoTime() - started) / 1e3;
        }
        Arrays.sort(micros);
        double median = micros[SAMPLES / 2];
        double spread = micros[SAMPLES * 3 / 4] - micros[SAMPLES / 4];
        results.measured(new Measurement(NAME, "", "", ranks, 0, SAMPLES, median, spread, null, median, "us", null));
        System.out.printf(
                Locale.ROOT,
                "%n%s on %d ranks: median %.0f ms, spread %.0f ms, of %d jobs%n",
                NAME,
                ranks,
                median / 1e3,
                spread / 1e3,
                SAMPLES);
        return 0;
    }
}
