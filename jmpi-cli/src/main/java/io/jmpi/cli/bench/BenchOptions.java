package io.jmpi.cli.bench;

import io.jmpi.bench.suite.Catalog;
import io.jmpi.bench.suite.Selection;
import io.jmpi.cli.Options;
import io.jmpi.cli.Refusal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command line of {@code jmpi bench}. */
final class BenchOptions {
    private static final int LONGEST_POINT_MILLIS = 600_000;

    @Parameters(paramLabel = "BENCHMARK", description = "Benchmarks or groups; see --list. Default: the group default.")
    private List<String> words = new ArrayList<>();

    @Option(names = "--list", description = "List the groups and their benchmarks.")
    boolean list;

    @Option(
            names = "--sizes",
            paramLabel = "SIZE,...",
            description = "Message sizes in bytes, up to 256m, where k and m are powers of 1,024. 1k..1m doubles from"
                    + " one to the other. Default: each benchmark's own.")
    @Nullable
    String sizes;

    @Option(
            names = {"-n", "--ranks"},
            paramLabel = "N,...",
            description = "Process counts, one job for each, as in 2,3,4 or 2..16. Default: 2.")
    private String ranks = "2";

    @Option(names = "--hosts", paramLabel = "HOST,...", description = "Hosts that take one rank each, in turn.")
    private @Nullable String hosts;

    @Option(names = "--hostfile", paramLabel = "FILE", description = "The same from a file, as for jmpiexec.")
    private @Nullable String hostfile;

    @Option(names = "--memory", paramLabel = "KIND,...", description = "array (default), native or both.")
    private String memory = "array";

    @Option(names = "--flush-cache", description = "Evict the buffers from the processor's caches between samples.")
    private boolean flushCache;

    @Option(names = "--validate", description = "Check the data that arrive, and fail if they are wrong.")
    private boolean validate;

    @Option(
            names = "--time-per-point",
            paramLabel = "MILLISECONDS",
            description = "How long to sample one benchmark at one size. Default: " + Selection.DEFAULT_MILLIS + ".")
    private String millisPerPoint = String.valueOf(Selection.DEFAULT_MILLIS);

    @Option(names = "--algorithms", description = "Also force each algorithm of the chosen collectives, in a job each.")
    boolean algorithms;

    @Option(names = "-D", paramLabel = "SETTING=VALUE", description = "A setting for the job: -Djmpi.transport=fabric.")
    private List<String> settings = new ArrayList<>();

    @Option(names = "--name", paramLabel = "TEXT", description = "The run's name in reports. Default: the files' name.")
    @Nullable
    String name;

    @Option(
            names = {"-o", "--output"},
            paramLabel = "PATH",
            description = "Write or replace PATH.json, PATH.csv and PATH.html. If PATH is a folder, new files go there."
                    + " Default: the current folder.")
    String output = ".";

    @Option(
            names = "--operations",
            paramLabel = "NAME,...",
            description = "For overlap or progress alone: some of send, receive, allreduce, bcast and alltoall.")
    @Nullable
    String operations;

    @Option(
            names = "--modes",
            paramLabel = "MODE,...",
            description = "For overlap or progress alone: values of jmpi.progress, one job for each."
                    + " Default: all, or the current one if it is set or a launcher started the command.")
    @Nullable
    String modes;

    /** Benchmarks and groups. */
    List<String> words() {
        return words.isEmpty() ? List.of("default") : BenchLists.items(String.join(",", words));
    }

    /** The benchmarks that ranks run, which start-up is not. */
    List<String> benchmarks() throws Refusal {
        List<String> named =
                words().stream().filter(word -> !word.equals(StartUp.NAME)).toList();
        try {
            return named.isEmpty() ? List.of() : Catalog.expand(named);
        } catch (IllegalArgumentException e) {
            throw Refusal.usage(String.valueOf(e.getMessage()));
        }
    }

    boolean includesStartUp() {
        return words().stream().anyMatch(word -> word.equals(StartUp.NAME) || StartUp.GROUPS.contains(word));
    }

    Selection selection(List<String> benchmarks) throws Refusal {
        List<String> kinds = List.of("array", "native");
        List<String> memories = BenchLists.choices("--memory", memory, List.of("array", "native", "both"));
        return new Selection(
                benchmarks,
                sizes == null ? List.of() : BenchLists.sizes(sizes, Integer.BYTES),
                memories.contains("both") ? kinds : memories,
                "",
                Options.wholeNumber("--time-per-point", millisPerPoint, 1, LONGEST_POINT_MILLIS),
                validate,
                flushCache);
    }

    List<Integer> ranks() throws Refusal {
        return BenchLists.ranks(ranks);
    }

    Map<String, String> settings() throws Refusal {
        Map<String, String> all = new LinkedHashMap<>();
        for (String setting : settings) {
            String[] parts = setting.split("=", 2);
            if (parts.length < 2 || !parts[0].startsWith("jmpi.")) {
                throw Refusal.usage("-D takes a setting and its value, such as jmpi.transport=fabric, not \"" + setting
                        + "\"; jmpi settings lists them");
            }
            all.put(parts[0], parts[1]);
        }
        return all;
    }

    /** The options of jmpiexec for a job of so many ranks. The list is the caller's. */
    List<String> launcherOptions(int ranks) throws Refusal {
        List<String> options = new ArrayList<>(List.of("-n", String.valueOf(ranks), "--stdin", "none"));
        options.addAll(List.of("--map-by", "node", "--oversubscribe"));
        if (hosts != null) {
            options.addAll(List.of("-hosts", hosts));
        }
        if (hostfile != null) {
            options.addAll(List.of("-hostfile", hostfile));
        }
        settings().forEach((setting, value) -> options.add("-D" + setting + "=" + value));
        return options;
    }
}
