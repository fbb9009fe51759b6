package io.jmpi.cli.bench;

import io.jmpi.Mpi;
import io.jmpi.MpiException;
import io.jmpi.bench.Benchmark;
import io.jmpi.bench.suite.Catalog;
import io.jmpi.bench.suite.Selection;
import io.jmpi.bench.suite.SuiteRank;
import io.jmpi.cli.Refusal;
import io.jmpi.core.profile.KnownSettings;
import io.jmpi.core.settings.Settings;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Spec;

/** The {@code jmpi bench} command. */
@Command(
        name = "bench",
        description = "Measure jmpi on ranks that it starts, or on the ranks of the launcher that started it."
                + " Prints a table, and writes JSON, CSV and an HTML report.",
        subcommands = BenchCompare.class,
        sortOptions = false,
        abbreviateSynopsis = true)
public final class Bench implements Callable<Integer> {
    /** A launcher gives its ranks one of these. */
    private static final List<String> LAUNCHER_VARIABLES =
            List.of("JMPIEXEC_PMI_SOCKET", "PMI_FD", "PMI_PORT", "PMIX_NAMESPACE");

    private static final List<String> RANK_VARIABLES =
            List.of("OMPI_COMM_WORLD_RANK", "PMI_RANK", "PMI_ID", "PMIX_RANK");

    private static final Set<String> TABLE_OPTIONS = Set.of("--sizes", "--operations", "--modes");
    private static final Set<String> JOB_OPTIONS = Set.of("--ranks", "--hosts", "--hostfile", "--algorithms");

    @Mixin
    private BenchOptions options = new BenchOptions();

    @Spec
    private CommandSpec command = CommandSpec.create();

    @Override
    public Integer call() throws InterruptedException {
        try {
            return run();
        } catch (Refusal e) {
            report(e.getMessage());
            return e.exitCode();
        } catch (MpiException | IOException e) {
            report(e.getMessage());
            return 1;
        }
    }

    private int run() throws Refusal, IOException, InterruptedException {
        if (options.list) {
            list();
            return 0;
        }
        boolean isRank = LAUNCHER_VARIABLES.stream().anyMatch(System.getenv()::containsKey);

        List<String> given = command.commandLine().getParseResult().matchedOptions().stream()
                .map(OptionSpec::longestName)
                .toList();
        for (Benchmark benchmark : Benchmark.values()) {
            if (options.words().equals(List.of(benchmark.name().toLowerCase(Locale.ROOT)))
                    && TABLE_OPTIONS.containsAll(given)) {
                return AsynchronyTables.print(benchmark, options, isRank);
            }
        }
        if (options.operations != null || options.modes != null) {
            throw Refusal.usage(
                    "--operations and --modes are for overlap or progress alone, with no other option than --sizes");
        }
        return isRank ? runAsRank(given) : new BenchSweep(options).run();
    }

    private int runAsRank(List<String> given) throws Refusal, IOException {
        for (String option : given) {
            if (JOB_OPTIONS.contains(option)) {
                throw Refusal.usage(option + " is for jobs that jmpi bench starts. Leave out it or the launcher.");
            }
        }
        if (options.words().contains(StartUp.NAME)) {
            throw Refusal.usage(StartUp.NAME + " times whole jobs from outside. Leave out it or the launcher.");
        }
        Selection selection = options.selection(options.benchmarks());
        try {
            Settings.ofProcess(options.settings()).check(KnownSettings.all());
        } catch (MpiException e) {
            throw Refusal.usage(String.valueOf(e.getMessage()));
        }
        options.settings().forEach(System::setProperty);
        BenchOutput output = new BenchOutput(options.output);
        if (RANK_VARIABLES.stream().map(System::getenv).anyMatch("0"::equals)) {
            abortUnlessWritable(output);
        }
        BenchResults results = new BenchResults(options.name, output);
        boolean complete = false;
        try {
            SuiteRank.run(selection, results);
            complete = true;
        } finally {
            results.finish(complete);
        }
        return 0;
    }

    /** The other ranks go on to join the job, and Hydra would let them wait for ever for one that merely exited. */
    private static void abortUnlessWritable(BenchOutput output) {
        try {
            output.requireWritable();
        } catch (Refusal e) {
            report(e.getMessage());
            Mpi.run(world -> world.abort(e.exitCode()));
        }
    }

    private static void list() {
        List<String> ungrouped = new ArrayList<>(Catalog.names());
        Catalog.groups().forEach((group, members) -> {
            if (!StartUp.GROUPS.contains(group)) {
                ungrouped.removeAll(members);
            }
            String startUp = StartUp.GROUPS.contains(group) ? " " + StartUp.NAME : "";
            printWrapped(group + ":", group.equals("all") ? "every benchmark" : String.join(" ", members) + startUp);
        });
        printWrapped("also:", String.join(" ", ungrouped) + " " + StartUp.NAME);
    }

    private static void printWrapped(String heading, String words) {
        System.out.println(heading);
        System.out.print(words.replaceAll("(\\S.{0,73})(?: |$)", "    $1\n"));
    }

    static void report(@Nullable String message) {
        System.err.println("jmpi bench: " + message);
    }
}
