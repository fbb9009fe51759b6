package io.jmpi.cli.report;

import io.jmpi.bench.report.HtmlReport;
import io.jmpi.bench.report.ReportInputs;
import io.jmpi.bench.result.Run;
import io.jmpi.cli.Options;
import io.jmpi.cli.Refusal;
import io.jmpi.launch.JobSpec;
import io.jmpi.trace.TraceFormat;
import io.jmpi.tune.page.Timeline;
import io.jmpi.tune.page.TracePage;
import io.jmpi.tune.page.TraceText;
import io.jmpi.tune.trace.Delays;
import io.jmpi.tune.trace.Summary;
import io.jmpi.tune.trace.Trace;
import io.jmpi.tune.trace.TraceFiles;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The {@code jmpi report} command. */
@Command(name = "report", description = "Plot a trace, or benchmark results side by side, in one HTML page.")
public final class Report implements Callable<Integer> {
    @Parameters(
            arity = "1..*",
            paramLabel = "INPUT",
            description = "The folder of a trace. Or files: JSON from jmpi bench, or the output of OSU's benchmarks,"
                    + " which are compared to the first.")
    private List<Path> inputs = new ArrayList<>();

    @Option(
            names = {"-o", "--output"},
            paramLabel = "PAGE",
            description = "The page to write, ending in .html. Default: jmpi-report.html.")
    private Path page = Path.of("jmpi-report.html");

    @Option(
            names = "--osu-processes",
            paramLabel = "N",
            description = "How many processes ran OSU's collectives, which do not print it.")
    private @Nullable String osuProcesses;

    @Option(
            names = "--timeline",
            paramLabel = "FILE",
            description = "Also export the trace for Perfetto, to a file ending in .json.")
    private @Nullable Path timeline;

    @Override
    public Integer call() {
        try {
            if (inputs.stream().anyMatch(Files::isDirectory)) {
                reportTrace();
            } else {
                reportBenchmarks();
            }
            return 0;
        } catch (Refusal e) {
            say(e.getMessage());
            return e.exitCode();
        } catch (IOException e) {
            say(e.getMessage() + (e instanceof AccessDeniedException ? ": permission denied" : ""));
            return 1;
        }
    }

    private void reportTrace() throws Refusal, IOException {
        if (inputs.size() > 1) {
            throw Refusal.usage("a report shows one trace at a time: name its folder alone");
        }
        if (osuProcesses != null) {
            throw Refusal.usage("--osu-processes is for OSU's output, not for a trace");
        }
        checkPage();
        if (timeline != null) {
            checkOutput("--timeline", timeline, ".json");
        }
        Path folder = inputs.getFirst();
        Trace trace = TraceFiles.open(folder);
        Summary summary = Summary.of(trace);
        trace.warnings().forEach(Report::say);
        Delays delays = Delays.of(trace);
        TraceText.lines(trace, summary, delays).forEach(System.out::println);
        TracePage.write(page, folder.toString(), trace, summary, delays);
        System.out.println("wrote " + page);
        if (timeline != null) {
            Timeline.write(timeline, trace);
            System.out.println("wrote " + timeline);
        }
    }

    private void reportBenchmarks() throws Refusal, IOException {
        if (timeline != null) {
            throw Refusal.usage("--timeline needs the folder of a trace, and " + inputs.getFirst() + " is no folder");
        }
        int osuRanks =
                osuProcesses == null ? 0 : Options.wholeNumber("--osu-processes", osuProcesses, 2, JobSpec.MAX_RANKS);
        List<Run> runs = new ArrayList<>();
        for (Path input : inputs) {
            if (TraceFormat.isFileName(String.valueOf(input.getFileName()))) {
                throw Refusal.usage(input + " is one rank's part of a trace: name its folder");
            }
            runs.addAll(ReportInputs.read(input, osuRanks, Report::say));
        }
        checkPage();
        HtmlReport.write(runs, page);
        System.out.println("wrote " + page);
    }

    private void checkPage() throws Refusal, IOException {
        for (Path input : inputs) {
            if (Files.exists(page) && Files.isSameFile(page, input)) {
                throw Refusal.usage(page + " is an input; name another page with -o");
            }
        }
        // In "-o *.json", the shell would make a page of the first result.
        checkOutput("-o", page, ".html", ".htm");
    }

    private static void checkOutput(String option, Path file, String... endings) throws Refusal {
        String name = file.toString().toLowerCase(Locale.ROOT);
        if (Arrays.stream(endings).noneMatch(name::endsWith) || Files.isDirectory(file)) {
            throw Refusal.usage(option + " takes a file whose name ends in " + endings[0] + ", not " + file);
        }
        Path folder = file.toAbsolutePath().getParent();
        if (folder == null || !Files.isDirectory(folder) || !Files.isWritable(folder)) {
            throw Refusal.usage("cannot write " + file + ": its folder is missing or read-only");
        }
    }

    private static void say(@Nullable String message) {
        System.err.println("jmpi report: " + message);
    }
}
