package io.jmpi.cli.bench;

import io.jmpi.bench.compare.CLibrary;
import io.jmpi.bench.compare.Carrier;
import io.jmpi.bench.compare.Comparison;
import io.jmpi.bench.compare.Row;
import io.jmpi.bench.compare.RowSet;
import io.jmpi.cli.Installation;
import io.jmpi.cli.Options;
import io.jmpi.cli.OtherLoad;
import io.jmpi.cli.Refusal;
import java.io.IOException;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The {@code jmpi bench compare} command. */
@Command(name = "compare", description = "Measure jmpi and the C MPI libraries of this host back to back.")
final class BenchCompare implements Callable<Integer> {
    private static final int INTERRUPTED = 130;

    @Option(
            names = "--rows",
            paramLabel = "NAME,...",
            description = "Rows, or the starts of their names, such as latency,allreduce-8. Default: all.")
    private @Nullable String rows;

    @Option(names = "--breadth", description = "Measure 21 other kinds of call, in place of the usual rows.")
    private boolean breadth;

    @Option(names = "--cold", description = "Measure a solver's steps from a job's first message, with no warm-up.")
    private boolean cold;

    @Option(names = "--rounds", paramLabel = "N", description = "How often each row runs, up to 100. Default: 3.")
    private String rounds = "3";

    @Option(
            names = {"-n", "--ranks"},
            paramLabel = "N",
            description = "From 2 to 256 ranks, or to 32 with --breadth. Default: 2.")
    private String ranks = "2";

    @Option(names = "--tcp", description = "Put jmpi and Open MPI on libfabric's tcp provider, not on shared memory.")
    private boolean tcp;

    @Option(names = "--own-tcp", description = "Put jmpi and Open MPI each on its own TCP transport.")
    private boolean ownTcp;

    @Option(
            names = "--mpicc",
            paramLabel = "PROGRAM",
            description = "The compiler of a C library; may be repeated. Default: those on the PATH.")
    private List<String> compilers = new ArrayList<>();

    @Option(
            names = "--mpiexec",
            paramLabel = "PROGRAM",
            description = "The launcher, once for each --mpicc. Default: the one beside it.")
    private List<String> launchers = new ArrayList<>();

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FOLDER",
            description = "A new or empty folder for the results. Default: jmpi-compare-DATE-TIME.")
    private @Nullable Path output;

    @Override
    public Integer call() throws InterruptedException {
        try {
            Path folder = output != null ? output : Path.of("jmpi-compare-" + now());
            RowSet set = rowSet();
            Comparison comparison = new Comparison(
                    set,
                    rows(set),
                    Options.wholeNumber("--ranks", ranks, 2, set.mostRanks()),
                    Options.wholeNumber("--rounds", rounds, 1, 100),
                    carrier(),
                    libraries(),
                    folder,
                    jmpiexec(),
                    Installation.version());
            OtherLoad.warn(BenchCompare::report);
            if (!comparison.run(BenchCompare::report)) {
                return INTERRUPTED;
            }
            report("the results are in " + folder + "; jmpi report sets its .json files side by side");
            return 0;
        } catch (Refusal e) {
            report(e.getMessage());
            return e.exitCode();
        } catch (IOException e) {
            report(e.getMessage());
            return 1;
        }
    }

    private Carrier carrier() throws Refusal {
        if (tcp && ownTcp) {
            throw Refusal.usage("give --tcp or --own-tcp, not both");
        }
        return tcp ? Carrier.LIBFABRIC_TCP : ownTcp ? Carrier.OWN_TCP : Carrier.SHARED_MEMORY;
    }

    private RowSet rowSet() throws Refusal {
        if (cold && breadth) {
            throw Refusal.usage("give --cold or --breadth, not both");
        }
        return cold ? RowSet.COLD : breadth ? RowSet.BREADTH : RowSet.USUAL;
    }

    private List<Row> rows(RowSet set) throws Refusal {
        if (rows == null) {
            return set.rows();
        }
        List<String> starts = Stream.of(rows.toLowerCase(Locale.ROOT).split(",", -1))
                .map(String::strip)
                .toList();
        List<String> names = set.rows().stream().map(Row::name).toList();
        for (String start : starts) {
            if (start.isEmpty() || names.stream().noneMatch(name -> name.startsWith(start))) {
                throw Refusal.usage("--rows takes " + String.join(", ", names) + " or their starts, not \"" + start
                        + "\"" + (set == RowSet.USUAL ? ". --breadth and --cold have other rows." : ""));
            }
        }
        return set.rows().stream()
                .filter(row -> starts.stream().anyMatch(row.name()::startsWith))
                .toList();
    }

    private List<CLibrary> libraries() throws Refusal, IOException {
        if (!launchers.isEmpty() && launchers.size() != compilers.size()) {
            throw Refusal.usage("give --mpiexec once for each --mpicc, or not at all");
        }
        List<CLibrary> libraries = new ArrayList<>();
        for (int i = 0; i < compilers.size(); i++) {
            libraries.add(CLibrary.named(compilers.get(i), launchers.isEmpty() ? null : launchers.get(i)));
        }
        return libraries;
    }

    /** A process of its own, so that it can be put into a network namespace. Ranks get the AOT cache, as a user's do. */
    private static List<String> jmpiexec() {
        List<String> words = new ArrayList<>(Installation.jmpiexec());
        words.addAll(List.of(
                "-cp", Installation.libraries().resolve("jmpi-bench.jar").toString()));
        return words;
    }

    private static String now() {
        return LocalDateTime.now(ZoneId.systemDefault())
                .format(DateTimeFormatter.ofPattern("yyyyMMdd-HHmmss", Locale.ROOT));
    }

    private static void report(@Nullable String message) {
        System.err.println("jmpi bench compare: " + message);
    }
}
