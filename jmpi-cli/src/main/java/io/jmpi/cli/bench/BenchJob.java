package io.jmpi.cli.bench;

import io.jmpi.bench.suite.Handover;
import io.jmpi.bench.suite.Selection;
import io.jmpi.bench.suite.SuiteRank;
import io.jmpi.cli.ExecArguments;
import io.jmpi.cli.Installation;
import io.jmpi.cli.JobPlan;
import io.jmpi.cli.Refusal;
import io.jmpi.launch.EndPolicy;
import io.jmpi.launch.Job;
import io.jmpi.launch.JobSpec;
import io.jmpi.launch.Output;
import java.io.File;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One job whose ranks run benchmarks. */
record BenchJob(String title, int weight, JobSpec spec) implements BenchSweep.Step {
    static BenchJob of(String title, List<String> launcherOptions, Selection selection) throws Refusal, IOException {
        List<String> words = new ArrayList<>(launcherOptions);
        words.addAll(List.of("-cp", classPath(), SuiteRank.class.getName()));
        words.addAll(selection.toArguments());
        JobSpec spec = JobPlan.of(new ExecArguments(words.toArray(String[]::new)));
        return new BenchJob(title, spec.size() * (1 + selection.benchmarks().size()), spec);
    }

    /** What a rank needs beside jmpi itself. */
    static String classPath() {
        Path lib = Installation.libraries();
        return Stream.of("jmpi-bench.jar", "HdrHistogram.jar")
                .map(jar -> lib.resolve(jar).toString())
                .collect(Collectors.joining(File.pathSeparator));
    }

    @Override
    public int run(BenchResults results) {
        Output output = Output.plain(new Handover(System.out, results), System.err);
        JobSpec heard = new JobSpec(
                spec.ranks(),
                spec.binding(),
                spec.forwarding(),
                spec.inputRank(),
                output,
                spec.launcher(),
                spec.timeout(),
                EndPolicy.FAIL_FAST);
        return Job.run(heard, Bench::report).exitCode();
    }
}
