package io.jmpi.cli;

import io.jmpi.bench.report.HtmlReport;
import io.jmpi.bench.report.ReportInputs;
import io.jmpi.bench.result.Run;
import io.jmpi.launch.JobSpec;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The {@code jmpi report} command. */
@Command(name = "report", description = "Plot benchmark results side by side, in one HTML page.")
final class Report implements Callable<Integer> {
    @Parameters(
            arity = "1..*",
            paramLabel = "FILE",
            description =
                    "JSON from jmpi bench, or the output of OSU's benchmarks. The others are compared to the first.")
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

    @Override
    public Integer call() {
        try {
            int osuRanks = osuProcesses == null
                    ? 0
                    : Options.wholeNumber("--osu-processes", osuProcesses, 2, JobSpec.MAX_RANKS);
            List<Run> runs = new ArrayList<>();
            for (Path input : inputs) {
                runs.addAll(ReportInputs.read(input, osuRanks, Report::say));
            }
            checkPage();
            HtmlReport.write(runs, page);
            System.out.println("wrote " + page);
            return 0;
        } catch (Refusal e) {
            say(e.getMessage());
            return e.exitCode();
        } catch (IOException e) {
            say(e.getMessage() + (e instanceof AccessDeniedException ? ": permission denied" : ""));
            return 1;
        }
    }

    private void checkPage() throws Refusal, IOException {
        for (Path input : inputs) {
            if (Files.exists(page) && Files.isSameFile(page, input)) {
                throw Refusal.usage(page + " is an input; name another page with -o");
            }
        }
        // In "-o *.json", the shell would make a page of the first result.
        if (!page.toString().toLowerCase(Locale.ROOT).matches("(?s).*\\.html?") || Files.isDirectory(page)) {
            throw Refusal.usage("-o takes a file whose name ends in .html, not " + page);
        }
        Path folder = page.toAbsolutePath().getParent();
        if (folder == null || !Files.isDirectory(folder) || !Files.isWritable(folder)) {
            throw Refusal.usage("cannot write " + page + ": its folder is missing or read-only");
        }
    }

    private static void say(@Nullable String message) {
        System.err.println("jmpi report: " + message);
    }
}
