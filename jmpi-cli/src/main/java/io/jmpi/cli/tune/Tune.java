package io.jmpi.cli.tune;

import io.jmpi.MpiException;
import io.jmpi.cli.Refusal;
import io.jmpi.tune.session.Budget;
import io.jmpi.tune.session.Journal;
import io.jmpi.tune.session.Narrowing;
import io.jmpi.tune.session.Session;
import io.jmpi.tune.session.TuningProblem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The {@code jmpi tune} command. */
@Command(
        name = "tune",
        sortOptions = false,
        customSynopsis = "jmpi tune [OPTION...] -- jmpiexec ARGUMENT...",
        description = "Run an application many times to find its fastest settings, and write them as a profile."
                + " The same command resumes a search that was stopped.")
public final class Tune implements Callable<Integer> {
    @Mixin
    private TuneOptions options = new TuneOptions();

    @Option(
            names = "--verify",
            paramLabel = "COMMAND",
            description = "A shell command that reads each trial's output, and exits with 0 if it is right.")
    private @Nullable String verify;

    @Option(names = "--list", description = "Print the space, and do not search. It takes up to two runs.")
    private boolean list;

    @Option(names = "--system", description = "Tune the collectives of the command's hosts. It names no program.")
    private boolean system;

    @Mixin
    private TuneSimulation simulation = new TuneSimulation();

    @Parameters(paramLabel = "COMMAND", hidden = true)
    private List<String> command = new ArrayList<>();

    @Override
    public Integer call() throws InterruptedException {
        try {
            if (system) {
                return tuneSystem();
            }
            search(target());
            return 0;
        } catch (Refusal e) {
            return fail(e, e.exitCode());
        } catch (IllegalArgumentException | MpiException e) {
            return fail(e, 2);
        } catch (IOException e) {
            return fail(e, 1);
        }
    }

    private static int fail(Exception cause, int exitCode) {
        System.err.println("jmpi tune: " + cause.getMessage());
        return exitCode;
    }

    private int tuneSystem() throws Refusal, IOException, InterruptedException {
        if (verify != null || list || options.steersSearch()) {
            throw Refusal.usage("--system takes only --budget and --output");
        }
        List<String> arguments = new TuneCommand(command).arguments();
        Duration budget = options.budget();
        return SystemTuning.run(
                arguments, budget, Files.createDirectories(options.folder()).resolve("system.profile"));
    }

    private TuneTarget target() throws Refusal, IOException {
        TuneTarget simulated = simulation.target(command, verify != null);
        if (simulated != null) {
            return simulated;
        }
        TuneApplication application =
                new TuneApplication(new TuneCommand(command), verify, options.limits(), options.filter());
        for (TuneOptions.Varied varied : options.varied()) {
            if (varied.name().contains(".")) {
                application.extra(varied.name(), varied.values()); // a mistake should not cost a run
            }
        }
        return application;
    }

    private void search(TuneTarget target) throws Refusal, IOException, InterruptedException {
        long start = System.nanoTime();
        Budget budget = options.limits();
        Path folder = options.folder();
        try (Journal journal =
                Journal.open(folder, target.subject() + ", in " + Path.of("").toAbsolutePath())) {
            if (target instanceof TuneApplication application
                    && !journal.trials().isEmpty()) {
                application.requireSameProgram(folder);
            }
            if (target instanceof TuneApplication && !list) {
                System.err.println("jmpi tune will run this application many times, and cut slow runs short."
                        + " Whatever it writes or sends, it will each time.");
            }
            TuningProblem problem = narrowed(target.prepare(folder), target);
            int parameters = Narrowing.searched(problem.space()).size();
            if (parameters == 0) {
                throw Refusal.usage("no parameter is left to tune. Add one with --vary.");
            } else if (list) {
                System.out.println(Narrowing.describe(problem.space()));
                return;
            }
            announce(target, parameters, budget, journal);
            TuneReport report = new TuneReport(target, problem.objective().isNoisy());
            report.finish(Session.run(problem, journal, budget, options.seed(), start, report::progress), folder);
        }
    }

    private TuningProblem narrowed(TuningProblem whole, TuneTarget target) throws Refusal {
        Narrowing narrowing = options.narrowing(whole.space(), target);
        // The trace decides what is in the space, so a name that matches nothing need not be a mistake.
        narrowing.unmatched(whole.space()).forEach(sentence -> System.err.println("jmpi tune: " + sentence));
        return narrowing.apply(whole);
    }

    private static void announce(TuneTarget target, int parameters, Budget budget, Journal journal) {
        int done = journal.trials().size();
        String text = done == 0 ? "Searching " : "Resuming after " + done + " trials, with ";
        text += parameters + (parameters == 1 ? " parameter" : " parameters");
        if (target instanceof TuneApplication application) {
            double spent = done == 0 ? 0 : journal.trials().getLast().spentSeconds();
            long runs = Math.min(budget.trials() - done, application.expectedRuns(budget.seconds() - spent));
            text += "; the budget holds about " + Math.max(0, runs) + " more runs";
        }
        System.err.println(text + ". " + target.times());
        System.err.println(TuneReport.COLUMNS);
    }
}
