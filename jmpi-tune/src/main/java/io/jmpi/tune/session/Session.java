package io.jmpi.tune.session;

import io.jmpi.tune.ensemble.Configuration;
import io.jmpi.tune.ensemble.Ensemble;
import io.jmpi.tune.ensemble.Parameter;
import io.jmpi.tune.ensemble.Proposal;
import io.jmpi.tune.ensemble.Score;
import io.jmpi.tune.ensemble.Space;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** One search from start to verdict: the defaults, the ensemble's trials, taking choices back, and the confirmation. */
public final class Session {
    private static final int DEFAULT_RUNS = 3;
    private static final int SCARCE_RUNS = 30;
    private static final int PLANNED_PAIRS = 5;
    private static final int FEWEST_PAIRS = 3;
    /** A trial of the search is cut short past this multiple of the best time, and some slack for a hiccup. */
    private static final double SLOW = 1.5;

    private static final double SLACK_SECONDS = 1;

    private static final String OLDER_DEFAULTS =
            " This search began with fewer algorithms, so its defaults may differ from"
                    + " today's. To measure against those, choose another folder with --output.";

    private final TuningProblem problem;
    private final Journal journal;
    private final Budget budget;
    private final Runs runs;
    private final Ensemble ensemble;
    private final String caveat;
    private final List<Double> defaultRuns = new ArrayList<>();
    private double bestSeconds = Double.POSITIVE_INFINITY;
    private int bestChanges;

    private Session(TuningProblem problem, Journal journal, Budget budget, long seed, Runs runs, String caveat) {
        this.problem = problem;
        this.journal = journal;
        this.budget = budget;
        this.runs = runs;
        this.caveat = caveat;
        ensemble = new Ensemble(problem.space(), seed);
    }

    /**
     * Runs the search, or what the journal leaves of it.
     *
     * @param startNanos the {@link System#nanoTime} from which this process uses the budget
     * @param listener hears of each new trial once it is on the disk
     * @throws IOException also if the defaults fail, or the journal is of another space
     */
    public static Result run(
            TuningProblem problem, Journal journal, Budget budget, long seed, long startNanos, Consumer<Trial> listener)
            throws IOException, InterruptedException {
        boolean hasGrown = journal.bind(problem.space());
        Runs runs = new Runs(problem, journal, budget, startNanos, listener);
        Session session = new Session(problem, journal, budget, seed, runs, hasGrown ? OLDER_DEFAULTS : "");
        session.measureDefaults();
        session.search();
        return session.conclude();
    }

    private void measureDefaults() throws IOException, InterruptedException {
        for (Trial trial : journal.trials()) {
            if (trial.phase() == Trial.Phase.DEFAULTS && trial.outcome().isFinished()) {
                defaultRuns.add(trial.outcome().seconds());
            }
        }
        while (defaultRuns.isEmpty() || wantsAnotherDefaultRun()) {
            Outcome outcome = runs.run(Trial.Phase.DEFAULTS, "", Map.of(), Double.POSITIVE_INFINITY);
            if (!outcome.isFinished()) {
                throw new IOException(whyDefaultsFail(outcome));
            }
            defaultRuns.add(outcome.seconds());
        }
    }

    public static String whyDefaultsFail(Outcome outcome) {
        return switch (outcome.status()) {
            case CUT_SHORT -> "the budget ran out in a run with the defaults. It must be enough for dozens of runs.";
            case WRONG_OUTPUT -> "the run with the defaults fails the verification: " + outcome.detail();
            default -> "the run with the defaults failed: " + outcome.detail();
        };
    }

    /** Repeats show the noise. A third run is left out where runs are scarce. */
    private boolean wantsAnotherDefaultRun() {
        double seconds = defaultRuns.getFirst();
        return runs.isNoisy()
                && defaultRuns.size() < (areRunsScarce() ? DEFAULT_RUNS - 1 : DEFAULT_RUNS)
                && journal.trials().getLast().phase() == Trial.Phase.DEFAULTS
                && runs.canAfford(1, 2 * runs.duration(seconds));
    }

    private boolean areRunsScarce() {
        return runs.isNoisy()
                && (budget.trials() < SCARCE_RUNS
                        || budget.seconds() < SCARCE_RUNS * runs.duration(defaultRuns.getFirst()));
    }

    private void search() throws IOException, InterruptedException {
        Space space = problem.space();
        bestSeconds = Result.mean(defaultRuns);
        ensemble.seed(space.defaults(), "defaults");
        problem.seeds().forEach(seed -> ensemble.seed(seed, "seed"));
        tell(new Proposal(space.defaults(), "defaults"), Outcome.finished(bestSeconds));
        int searched = 0;
        for (Trial trial : journal.trials()) {
            if (trial.phase() == Trial.Phase.SEARCH) {
                tell(new Proposal(Changes.applied(space, trial.changes()), trial.technique()), trial.outcome());
                searched++;
            }
        }
        while (searched++ == 0 ? runs.canAfford(1, runs.duration(bestSeconds)) : canSearchOn()) {
            Optional<Proposal> next = areRunsScarce() ? ensemble.askNearby() : ensemble.ask();
            if (next.isEmpty()) {
                return;
            }
            Proposal proposal = next.get();
            Map<String, String> changes = Changes.of(space, proposal.configuration());
            tell(proposal, runs.run(Trial.Phase.SEARCH, proposal.technique(), changes, limit(SLOW * bestSeconds)));
        }
    }

    private void tell(Proposal proposal, Outcome outcome) {
        Configuration configuration = proposal.configuration();
        if (outcome.cost() < bestSeconds) {
            bestSeconds = outcome.seconds();
            bestChanges = Changes.of(problem.space(), configuration).size();
        }
        ensemble.tell(
                proposal,
                switch (outcome.status()) {
                    case FINISHED -> Score.finished(outcome.seconds());
                    case CUT_SHORT -> Score.cutShort(outcome.seconds());
                    case CRASHED, WRONG_OUTPUT -> Score.failed();
                });
    }

    private double limit(double seconds) {
        return runs.isNoisy() ? seconds + SLACK_SECONDS + 3 * Noise.deviation(defaultRuns) : seconds;
    }

    /** Whether one more trial leaves enough to take the best one's choices back and to confirm it. */
    private boolean canSearchOn() {
        if (!runs.isNoisy()) {
            int trials = 1 + Math.min(bestChanges + 1, budget.trials() / 4);
            return runs.canAfford(trials, 2 * trials * runs.duration(bestSeconds));
        }
        if (areRunsScarce() && !standsOutFromTheNoise()) {
            // So few pairs could not confirm it, so the runs are better spent on the search.
            return runs.canAfford(1, runs.duration(limit(SLOW * bestSeconds)));
        }
        Budget confirmation = confirmation(bestSeconds);
        int takeBacks = bestChanges <= 1 ? 0 : TakeBack.FRESH_RUNS + 2 * bestChanges;
        double takeBackSeconds =
                takeBacks == 0 ? 0 : takeBacks * runs.duration(bestSeconds) + runs.duration(Result.mean(defaultRuns));
        return runs.canAfford(
                1 + confirmation.trials() + Math.min(takeBacks, budget.trials() / 4),
                runs.duration(limit(SLOW * bestSeconds))
                        + confirmation.seconds()
                        + Math.min(takeBackSeconds, budget.seconds() / 4));
    }

    private boolean standsOutFromTheNoise() {
        double defaults = Result.mean(defaultRuns);
        return defaults - bestSeconds > Math.max(2 * Noise.deviation(defaultRuns), Noise.LEAST_GAIN * defaults);
    }

    /** What is set aside for the alternating runs: up to a quarter of the budget, but enough to show a clear gain. */
    private Budget confirmation(double winnerSeconds) {
        if (!runs.isNoisy()) {
            return new Budget(0, 0);
        }
        double pairSeconds = Confirmation.pairSeconds(runs, winnerSeconds, defaultRuns);
        long affordable = Math.min(budget.trials() / 8, (long) (budget.seconds() / 4 / pairSeconds));
        int pairs = Math.clamp(affordable, FEWEST_PAIRS, PLANNED_PAIRS);
        return new Budget(pairs * pairSeconds, 2 * pairs);
    }

    /** Of the trials that the noise does not tell from the fastest, the one that changes least. */
    private Optional<Trial> winner() {
        double defaults = Result.mean(defaultRuns);
        double nearBest = bestSeconds * (1 + Noise.deviation(defaultRuns) / defaults);
        return journal.trials().stream()
                .filter(trial -> trial.phase() == Trial.Phase.SEARCH)
                .filter(trial ->
                        trial.outcome().cost() < defaults && trial.outcome().cost() <= nearBest)
                .min(Comparator.<Trial>comparingInt(trial -> trial.changes().size())
                        .thenComparingDouble(trial -> trial.outcome().seconds()));
    }

    private Result conclude() throws IOException, InterruptedException {
        Optional<Trial> winner = winner();
        if (winner.isEmpty()) {
            boolean searched = journal.trials().stream().anyMatch(trial -> trial.phase() == Trial.Phase.SEARCH);
            String why = searched ? "No trial was faster than the defaults." : "The budget left no room for a search.";
            return result(Confirmation.none(defaultRuns, why), List.of());
        }
        double defaults = Result.mean(defaultRuns);
        double limit = limit(2 * defaults);
        TakeBack takeBack = new TakeBack(runs, winner.get(), defaultRuns, confirmation(bestSeconds), limit);
        takeBack.run(problem.space().parameters().stream()
                .collect(Collectors.toMap(Parameter::name, Parameter::defaultValue)));
        Confirmation confirmation = runs.isNoisy()
                ? Confirmation.alternating(runs, takeBack.kept(), takeBack.seconds(), defaultRuns, limit)
                : Confirmation.exact(defaults, takeBack.seconds());
        boolean isOnlyChoice =
                takeBack.kept().size() == 1 && !confirmation.winnerRuns().isEmpty();
        double wholeGain = Result.mean(confirmation.defaultRuns()) - Result.mean(confirmation.winnerRuns());
        List<Result.Choice> choices = new ArrayList<>();
        for (Result.Choice choice : takeBack.choices()) {
            boolean whole = choice.kept() && isOnlyChoice;
            choices.add(new Result.Choice(
                    choice.name(),
                    choice.value(),
                    choice.defaultValue(),
                    whole ? wholeGain : choice.gainSeconds(),
                    !whole && choice.atLeast(),
                    choice.kept() && confirmation.improved()));
        }
        return result(confirmation, choices);
    }

    private Result result(Confirmation confirmation, List<Result.Choice> choices) {
        return new Result(
                journal.subject(),
                Narrowing.searched(problem.space()).size(),
                List.copyOf(journal.trials()),
                confirmation.defaultRuns(),
                confirmation.winnerRuns(),
                confirmation.noiseSeconds(),
                choices,
                confirmation.improved(),
                confirmation.verdict() + caveat);
    }
}
