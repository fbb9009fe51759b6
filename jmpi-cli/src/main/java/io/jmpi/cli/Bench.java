package io.jmpi.cli;

import io.jmpi.MpiException;
import io.jmpi.bench.BenchRank;
import io.jmpi.bench.Benchmark;
import io.jmpi.bench.Plan;
import io.jmpi.core.settings.CoreSettings;
import io.jmpi.core.settings.Settings;
import io.jmpi.launch.Job;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

/** The {@code jmpi bench} command. */
@Command(
        name = "bench",
        description = "Measure jmpi on two ranks that it starts, or on the ranks of the launcher that started it.")
final class Bench {
    /** A launcher gives its ranks one of these. */
    private static final List<String> LAUNCHER_VARIABLES =
            List.of("JMPIEXEC_PMI_SOCKET", "PMI_FD", "PMI_PORT", "PMIX_NAMESPACE");

    @Command(name = "overlap", description = "How much of a transfer computation can hide.")
    int overlap(@Mixin BenchOptions options) throws IOException {
        return run(Benchmark.OVERLAP, options);
    }

    @Command(name = "progress", description = "How much of a transfer happens while a rank makes no library call.")
    int progress(@Mixin BenchOptions options) throws IOException {
        return run(Benchmark.PROGRESS, options);
    }

    private static int run(Benchmark benchmark, BenchOptions options) throws IOException {
        try {
            boolean isRank = LAUNCHER_VARIABLES.stream().anyMatch(System.getenv()::containsKey);
            List<Plan> plans = new ArrayList<>();
            for (String mode : options.modes(defaultModes(isRank))) {
                plans.add(new Plan(benchmark, mode, options.operations(), options.sizes()));
            }
            return isRank ? runAsRank(plans) : runJobs(plans);
        } catch (Refusal e) {
            report(e.getMessage());
            return e.exitCode();
        } catch (MpiException e) {
            report(e.getMessage());
            return 1;
        }
    }

    private static List<String> defaultModes(boolean isRank) {
        Settings settings = Settings.ofProcess(Map.of());
        return isRank || settings.given(CoreSettings.PROGRESS) != null
                ? List.of(settings.get(CoreSettings.PROGRESS))
                : BenchOptions.MODES;
    }

    private static int runAsRank(List<Plan> plans) throws Refusal {
        if (plans.size() > 1) {
            throw Refusal.usage("under a launcher --modes takes one mode, since a job keeps the one it starts with");
        }
        System.setProperty(CoreSettings.PROGRESS.name(), plans.getFirst().progressMode());
        BenchRank.run(plans.getFirst());
        return 0;
    }

    private static int runJobs(List<Plan> plans) throws Refusal, IOException {
        for (int i = 0; i < plans.size(); i++) {
            if (i > 0) {
                System.out.println();
            }
            int exitCode = Job.run(JobPlan.of(jobArguments(plans.get(i))), Bench::report)
                    .exitCode();
            if (exitCode != 0) {
                return exitCode;
            }
        }
        return 0;
    }

    private static ExecArguments jobArguments(Plan plan) throws Refusal, IOException {
        String jar = Installation.cliJar()
                .resolveSibling("lib")
                .resolve("jmpi-bench.jar")
                .toString();
        String mode = "-D" + CoreSettings.PROGRESS.name() + "=" + plan.progressMode();
        // Left to the scheduler, two ranks that wake each other often end up taking turns on one core.
        List<String> words = new ArrayList<>(List.of("-n", "2", "--bind-to", "core:" + coresPerRank()));
        words.addAll(List.of("--stdin", "none", mode, "-cp", jar, BenchRank.class.getName()));
        words.addAll(plan.toArguments());
        return new ExecArguments(words.toArray(String[]::new));
    }

    /** A rank gets a second core, for its progress thread, if the host has them. */
    private static int coresPerRank() throws IOException {
        Path smt = Path.of("/sys/devices/system/cpu/smt/active");
        int threadsPerCore = Files.isReadable(smt) && Files.readString(smt).startsWith("1") ? 2 : 1;
        return Runtime.getRuntime().availableProcessors() / threadsPerCore >= 4 ? 2 : 1;
    }

    private static void report(@Nullable String message) {
        System.err.println("jmpi bench: " + message);
    }
}
