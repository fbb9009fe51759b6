package io.jmpi.cli.tune;

import io.jmpi.cli.ProgramFingerprint;
import io.jmpi.cli.Refusal;
import io.jmpi.profile.TunedProfile;
import io.jmpi.profile.TunedProfile.Verdict;
import io.jmpi.text.TextFiles;
import io.jmpi.tune.session.Outcome;
import io.jmpi.tune.session.Session;
import io.jmpi.tune.session.Wording;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Runs the user's command for a search, and checks its output. */
final class ApplicationRuns {
    private static final double LEAST_VERIFY_SECONDS = 60;
    /** Beyond a trial's limit, after which jmpiexec ends the job itself in case the search was killed. */
    private static final int BACKSTOP_SECONDS = 30;

    private static final Pattern RUNNING = Pattern.compile("jmpiexec: ranks=.* running=([0-9.]+)$");

    private final TuneCommand command;
    private final @Nullable String verify;
    private final Path folder;
    private final Path first;
    private final Path latest;
    private final Path startUp;

    ApplicationRuns(TuneCommand command, @Nullable String verify, Path folder) throws IOException {
        this.command = command;
        this.verify = verify;
        this.folder = folder;
        first = folder.toAbsolutePath().resolve("first-run");
        latest = Files.createDirectories(folder.toAbsolutePath().resolve("last-trial"));
        startUp = first.resolve("start-up");
        TrialProcess.endOrphan(first);
        TrialProcess.endOrphan(first.resolve("races"));
        TrialProcess.endOrphan(latest);
    }

    /** Whether the first run was of other code than the command now runs. A folder may lack that record. */
    static boolean programHasChanged(TuneCommand command, Path folder) throws Refusal, IOException {
        Path recorded = folder.resolve("first-run/program");
        return Files.isRegularFile(recorded)
                && !Files.readString(recorded).strip().equals(ProgramFingerprint.of(command.checked()));
    }

    /** The folder of the trace. It is recorded once, so that a search that resumes finds the same space. */
    Path trace(double limitSeconds) throws Refusal, IOException, InterruptedException {
        Path trace = first.resolve("trace");
        Path done = first.resolve("command");
        String identity = command + " in " + Path.of("").toAbsolutePath() + "\n";
        if (Files.isRegularFile(done)
                && Files.readString(done).equals(identity)
                && !programHasChanged(command, folder)) {
            return trace;
        }
        Files.deleteIfExists(done);
        if (Files.exists(first)) {
            try (Stream<Path> files = Files.walk(first)) {
                for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(file);
                }
            }
        }
        Files.createDirectories(first);
        System.err.println("A first run, with a trace, shows what is worth tuning.");
        Outcome outcome = launch(List.of("--trace", trace.toString()), first, limitSeconds);
        if (!outcome.isFinished()) {
            throw new IOException(Session.whyDefaultsFail(outcome));
        }
        TextFiles.write(startUp, (outcome.seconds() - running(first, outcome)) + "\n");
        TextFiles.write(first.resolve("seconds"), outcome.seconds() + "\n");
        TextFiles.write(first.resolve("program"), ProgramFingerprint.of(command.checked()) + "\n");
        TextFiles.write(done, identity);
        System.err.println("It took " + Wording.time(outcome.seconds()) + ".");
        return trace;
    }

    /**
     * Whether release 0.1.0 began this search. Its trials have wall times, its space has had no races, and its auto meant
     * libfabric's tcp. All that must stay so for its journal to resume.
     */
    boolean isFromFirstRelease() {
        return !Files.isRegularFile(startUp);
    }

    /** What one run with {@code --tune} finds. Like the trace, it is recorded once. */
    List<Verdict> races(double limitSeconds) throws IOException, InterruptedException {
        Path races = Files.createDirectories(first.resolve("races"));
        Path profile = races.resolve("profile");
        Path done = races.resolve("done");
        if (!Files.exists(done)) {
            System.err.println("A second run tries the algorithms of the collectives.");
            Outcome outcome = launch(List.of("--tune", profile.toString()), races, limitSeconds);
            if (!outcome.isFinished()) {
                System.err.println("It did not finish, so the search takes whole runs for them. See " + races + ".");
                Files.deleteIfExists(profile);
            }
            TextFiles.write(done, "");
        }
        return Files.isRegularFile(profile) ? TunedProfile.verdicts(profile) : List.of();
    }

    /** The time of the run in that folder without the start-up of its attempts; all of it if the ranks never started MPI. */
    private static double running(Path folder, Outcome outcome) throws IOException {
        try (Stream<String> lines = Files.lines(folder.resolve("stderr"), StandardCharsets.ISO_8859_1)) {
            return lines.map(RUNNING::matcher)
                    .filter(Matcher::find)
                    .mapToDouble(report -> Double.parseDouble(report.group(1)))
                    .reduce(Double::sum)
                    .orElse(outcome.seconds());
        }
    }

    private Outcome timed(Path profile, double limitSeconds) throws IOException, InterruptedException {
        List<String> options = List.of("--profile", profile.toString());
        if (isFromFirstRelease()) {
            return launch(options, latest, limitSeconds);
        }
        double usualStartUp = Double.parseDouble(TextFiles.read(startUp, 1).strip());
        Outcome outcome = launch(options, latest, limitSeconds + usualStartUp);
        double seconds =
                outcome.isFinished() ? running(latest, outcome) : Math.max(0, outcome.seconds() - usualStartUp);
        return new Outcome(outcome.status(), seconds, outcome.detail());
    }

    double firstSeconds() throws IOException {
        return Double.parseDouble(TextFiles.read(first.resolve("seconds"), 1).strip());
    }

    Outcome trial(String profile, double limitSeconds) throws IOException, InterruptedException {
        Path file = latest.resolve("profile");
        Files.writeString(file, profile);
        Outcome outcome = timed(file, limitSeconds);
        if (verify == null || !outcome.isFinished()) {
            return outcome;
        }
        Path output = latest.resolve("stdout");
        Outcome check = TrialProcess.run(
                List.of("/bin/sh", "-c", verify),
                Map.of(
                        "TRIAL_OUTPUT", output.toString(),
                        "FIRST_OUTPUT", first.resolve("stdout").toString()),
                output,
                latest.resolve("verify.stdout"),
                latest.resolve("verify.stderr"),
                Math.max(LEAST_VERIFY_SECONDS, 10 * outcome.seconds()));
        return switch (check.status()) {
            case FINISHED -> outcome;
            case CUT_SHORT ->
                Outcome.wrongOutput(outcome.seconds(), "it did not end in " + Wording.time(check.seconds()));
            default -> Outcome.wrongOutput(outcome.seconds(), check.detail());
        };
    }

    private Outcome launch(List<String> options, Path folder, double limitSeconds)
            throws IOException, InterruptedException {
        List<String> all = new ArrayList<>(options);
        // A trial that is cut short has nothing to save.
        all.addAll(List.of("--grace", "1", "--launch-report"));
        if (System.getenv("MPIEXEC_TIMEOUT") == null && limitSeconds < 1e8) {
            // The user's own --timeout comes later, and wins.
            all.addAll(List.of("--timeout", Long.toString((long) limitSeconds + BACKSTOP_SECONDS)));
        }
        return TrialProcess.run(
                command.with(all), Map.of(), folder.resolve("stdout"), folder.resolve("stderr"), limitSeconds);
    }
}
