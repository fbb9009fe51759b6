package io.jmpi.cli.bench;

import io.jmpi.bench.BenchRank;
import io.jmpi.bench.Benchmark;
import io.jmpi.bench.Operation;
import io.jmpi.bench.Plan;
import io.jmpi.cli.ExecArguments;
import io.jmpi.cli.JobPlan;
import io.jmpi.cli.OtherLoad;
import io.jmpi.cli.Refusal;
import io.jmpi.core.settings.CoreSettings;
import io.jmpi.core.settings.Settings;
import io.jmpi.launch.Job;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** {@code jmpi bench overlap} and {@code jmpi bench progress} on their own: a table for each mode, and no files. */
final class AsynchronyTables {
    private static final List<String> MODES = List.of("on-demand", "dedicated", "none");

    private AsynchronyTables() {}

    static int print(Benchmark benchmark, BenchOptions options, boolean isRank)
            throws Refusal, IOException, InterruptedException {
        List<Integer> sizes = BenchLists.sizes(Objects.requireNonNullElse(options.sizes, "64k,1m,4m"), Double.BYTES);
        List<Plan> plans = new ArrayList<>();
        for (String mode : modes(options.modes, isRank)) {
            plans.add(new Plan(benchmark, mode, operations(options.operations), sizes));
        }
        return isRank ? runAsRank(plans) : runJobs(plans);
    }

    private static List<Operation> operations(@Nullable String list) throws Refusal {
        List<Operation> all = List.of(Operation.values());
        if (list == null) {
            return all;
        }
        List<String> labels = all.stream().map(Operation::label).toList();
        return BenchLists.choices("--operations", list, labels).stream()
                .map(label -> all.get(labels.indexOf(label)))
                .toList();
    }

    private static List<String> modes(@Nullable String list, boolean isRank) throws Refusal {
        if (list != null) {
            return BenchLists.choices("--modes", list, MODES);
        }
        Settings settings = Settings.ofProcess(Map.of());
        return isRank || settings.given(CoreSettings.PROGRESS) != null
                ? List.of(settings.get(CoreSettings.PROGRESS))
                : MODES;
    }

    private static int runAsRank(List<Plan> plans) throws Refusal {
        if (plans.size() > 1) {
            throw Refusal.usage("under a launcher --modes takes one mode, since a job keeps the one it starts with");
        }
        System.setProperty(CoreSettings.PROGRESS.name(), plans.getFirst().progressMode());
        BenchRank.run(plans.getFirst());
        return 0;
    }

    private static int runJobs(List<Plan> plans) throws Refusal, IOException, InterruptedException {
        OtherLoad.warn(Bench::report);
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
        String classPath = BenchJob.classPath();
        String mode = "-D" + CoreSettings.PROGRESS.name() + "=" + plan.progressMode();
        // Left to the scheduler, two ranks that wake each other often end up taking turns on one core.
        List<String> words = new ArrayList<>(List.of("-n", "2", "--bind-to", "core:" + coresPerRank()));
        words.addAll(List.of("--stdin", "none", mode, "-cp", classPath, BenchRank.class.getName()));
        words.addAll(plan.toArguments());
        return new ExecArguments(words.toArray(String[]::new));
    }

    /** A rank gets a second core, for its progress thread, if the host has them. */
    private static int coresPerRank() throws IOException {
        Path smt = Path.of("/sys/devices/system/cpu/smt/active");
        int threadsPerCore = Files.isReadable(smt) && Files.readString(smt).startsWith("1") ? 2 : 1;
        return Runtime.getRuntime().availableProcessors() / threadsPerCore >= 4 ? 2 : 1;
    }
}
