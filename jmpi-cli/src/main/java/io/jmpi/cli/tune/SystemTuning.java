package io.jmpi.cli.tune;

import io.jmpi.cli.ExecArguments;
import io.jmpi.cli.ExecOption;
import io.jmpi.cli.Installation;
import io.jmpi.cli.JobPlan;
import io.jmpi.cli.Refusal;
import io.jmpi.cli.options.Quantity;
import io.jmpi.cli.tune.system.Contest;
import io.jmpi.cli.tune.system.Probe;
import io.jmpi.cli.tune.system.ProbeRank;
import io.jmpi.core.settings.CoreSettings;
import io.jmpi.launch.EndPolicy;
import io.jmpi.launch.Job;
import io.jmpi.launch.JobSpec;
import io.jmpi.launch.Output;
import io.jmpi.profile.ProfileWriter;
import io.jmpi.text.TextFiles;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** {@code jmpi tune --system}: times the collectives' algorithms on a job's ranks, and writes rules for the winners. */
final class SystemTuning {
    private static final int TIMED_OUT = 110;
    private static final long LEAST_PROBE_NANOS = 20_000_000;
    private static final long USUAL_OVERHEAD_NANOS = 1_000_000_000;
    private static final long LONGEST_JOB_NANOS = 20_000_000_000L;

    private final List<String> options;
    private final long deadline;

    /** What the last job took beyond the time that its ranks were given. */
    private long overheadNanos = USUAL_OVERHEAD_NANOS;

    private SystemTuning(List<String> options, Duration budget) {
        this.options = options;
        deadline = System.nanoTime() + budget.toNanos();
    }

    /** @param options the words after jmpiexec, with no program */
    static int run(List<String> options, Duration budget, Path file) throws Refusal, IOException {
        SystemTuning tuning = new SystemTuning(options, budget);
        JobShape shape = tuning.shape();
        List<Probe> probes = Probe.all(shape.ranks()).stream()
                .filter(probe -> !shape.fixedSettings().contains(probe.setting()))
                .toList();
        Path folder = file.toAbsolutePath().getParent();
        if (folder != null && !Files.isWritable(Files.createDirectories(folder))) {
            throw Refusal.usage("cannot write in " + folder);
        }
        Contest contest = new Contest(probes, tuning::time);
        long hosts = shape.mapping().stream().distinct().count();
        String layout = shape.ranks() + " ranks on " + hosts + (hosts == 1 ? " host" : " hosts");
        System.out.println("Timing every algorithm at " + probes.size() + " pairs of collective and size, with "
                + layout + ". It runs up to " + contest.jobs() + " jobs in " + budget.toSeconds() + " s.");
        Duration needed = Duration.ofNanos(contest.jobs() * (USUAL_OVERHEAD_NANOS + probes.size() * LEAST_PROBE_NANOS));
        if (budget.compareTo(needed) < 0) {
            System.out.println(
                    "That may be too short to confirm any rule: it needs about " + needed.toSeconds() + " s.");
        }
        write(contest.run(), shape.ranks(), layout, file);
        return 0;
    }

    private JobShape shape() throws Refusal {
        List<String> words = command(List.of(), List.of());
        ExecArguments arguments = new ExecArguments(words.toArray(String[]::new));
        if (arguments.programs().size() > 1
                || !arguments.programs().getFirst().words().equals(List.of(ProbeRank.class.getName()))) {
            throw Refusal.usage("--system takes no program, as in: jmpi tune --system -- jmpiexec -n 8 -hosts a:4,b:4");
        }
        JobShape shape = JobShape.of(words);
        if (shape.ranks() < 2) {
            throw Refusal.usage("--system needs at least 2 ranks. Give jmpiexec -n or hosts.");
        }
        if (arguments.job().has(ExecOption.PROFILE) || shape.fixedSettings().contains(CoreSettings.PROFILE.name())) {
            throw Refusal.usage("--system compares with the defaults. Leave out --profile and jmpi.profile.");
        }
        // What else is wrong with the options shows now, and not after the first lines of progress.
        try {
            JobPlan.of(arguments);
        } catch (IOException e) {
            throw new Refusal(1, String.valueOf(e.getMessage()));
        }
        return shape;
    }

    private List<String> command(List<String> settings, List<String> arguments) {
        List<String> words = new ArrayList<>(options);
        words.addAll(settings);
        words.addAll(List.of("-cp", Installation.cliJar().toString(), ProbeRank.class.getName()));
        words.addAll(arguments);
        return words;
    }

    private Map<Probe, Double> time(Map<Probe, String> algorithms, int jobsLeft) throws IOException {
        long start = System.nanoTime();
        long left = deadline - start;
        // Shorter jobs would compare code that the JIT has not yet compiled.
        long least = algorithms.size() * LEAST_PROBE_NANOS;
        if (left < least) {
            return Map.of();
        }
        // One share is held back, so that a slow last job does not void the whole comparison.
        long nanos = Math.clamp(left / (jobsLeft + 1) - overheadNanos, least, LONGEST_JOB_NANOS);
        List<String> arguments = new ArrayList<>(List.of(Long.toString(nanos)));
        Map<String, String> rules = new LinkedHashMap<>();
        algorithms.forEach((probe, name) -> {
            arguments.add(probe.word());
            // For this size alone, so that the allreduce between the calls is the same in all jobs.
            rules.merge(probe.setting(), name + "[" + probe.bytes() + "]", (a, b) -> a + "," + b);
        });
        List<String> settings = new ArrayList<>();
        rules.forEach((name, value) -> settings.add("-D" + name + "=" + value));
        Map<Probe, Double> times = ProbeRank.results(output(command(settings, arguments), Duration.ofNanos(left)));
        overheadNanos = System.nanoTime() - start - nanos;
        System.out.println("Timed " + times.size() + " of " + algorithms.size() + "; jobs left: " + (jobsLeft - 1));
        return times;
    }

    private static String output(List<String> words, Duration limit) throws IOException {
        JobSpec spec;
        try {
            spec = JobPlan.of(new ExecArguments(words.toArray(String[]::new)));
        } catch (Refusal e) {
            throw new IOException(e.getMessage(), e);
        }
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        ByteArrayOutputStream err = new ByteArrayOutputStream();
        JobSpec heard = new JobSpec(
                spec.ranks(),
                spec.binding(),
                spec.forwarding(),
                JobSpec.NO_INPUT,
                Output.plain(out, err),
                spec.launcher(),
                limit,
                EndPolicy.FAIL_FAST);
        PrintStream causes = new PrintStream(err, true, StandardCharsets.UTF_8);
        int exitCode = Job.run(heard, causes::println).exitCode();
        if (exitCode != 0 && exitCode != TIMED_OUT) {
            throw new IOException(("a timing job failed:\n" + err.toString(StandardCharsets.UTF_8)).strip());
        }
        return out.toString(StandardCharsets.UTF_8);
    }

    private static void write(Contest.Result result, int ranks, String layout, Path file) throws IOException {
        List<String> comments =
                new ArrayList<>(List.of("Collective rules by jmpi tune --system, from " + layout + "."));
        Map<String, String> rules = new LinkedHashMap<>();
        List<Contest.Win> wins = new ArrayList<>(result.wins());
        wins.sort(Comparator.comparing(win -> win.probe().collective()));
        for (Contest.Win win : wins) {
            Probe probe = win.probe();
            rules.put(probe.key(ranks), win.algorithm());
            comments.add(String.format(
                    Locale.ROOT,
                    "%s of %,d bytes: %s takes %s, the default %s",
                    probe.collective().label(),
                    probe.bytes(),
                    win.algorithm(),
                    Quantity.time(win.seconds()),
                    Quantity.time(win.defaultSeconds())));
        }
        if (wins.isEmpty()) {
            comments.add("No algorithm was shown to beat its default beyond the noise, so the defaults stay.");
        }
        if (result.undecided() > 0) {
            comments.add("The budget was too short to finish " + result.undecided()
                    + " pairs of collective and size. Give a longer --budget.");
        }
        TextFiles.write(file, ProfileWriter.text(rules, comments));
        comments.forEach(System.out::println);
        System.out.println("Use it with: jmpiexec --profile " + file);
    }
}
