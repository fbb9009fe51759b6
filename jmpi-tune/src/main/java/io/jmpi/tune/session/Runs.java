package io.jmpi.tune.session;

import io.jmpi.tune.ensemble.Configuration;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * Runs trials, records them and keeps the budget's accounts. The accounts move only with a trial, so a resumed session
 * takes the same decisions as before, and is given the journal's closing trials again instead of running them.
 */
final class Runs {
    private final TuningProblem problem;
    private final Journal journal;
    private final Budget budget;
    private final Consumer<Trial> listener;
    private final long startNanos;
    private final double spentBefore;
    private final Deque<Trial> closing = new ArrayDeque<>();
    private double spent;
    private int count;

    /** @param startNanos when this process began to use the budget */
    Runs(TuningProblem problem, Journal journal, Budget budget, long startNanos, Consumer<Trial> listener) {
        this.problem = problem;
        this.journal = journal;
        this.budget = budget;
        this.startNanos = startNanos;
        this.listener = listener;
        List<Trial> trials = journal.trials();
        spentBefore = trials.isEmpty() ? 0 : trials.getLast().spentSeconds();
        count = trials.size();
        while (count > 0 && isClosing(trials.get(count - 1).phase())) {
            closing.addFirst(trials.get(--count));
        }
        spent = count == 0 ? clock() : trials.get(count - 1).spentSeconds();
    }

    private static boolean isClosing(Trial.Phase phase) {
        return phase == Trial.Phase.TAKE_BACK || phase == Trial.Phase.CONFIRM;
    }

    boolean isNoisy() {
        return problem.objective().isNoisy();
    }

    Budget left() {
        return new Budget(budget.seconds() - spent, budget.trials() - count);
    }

    boolean canAfford(int trials, double seconds) {
        return trials <= left().trials() && seconds <= left().seconds();
    }

    /** The time on the clock that a run of this cost takes. */
    double duration(double cost) {
        if (isNoisy()) {
            return cost + overhead();
        }
        // Not the first trial, whose time includes the preparation.
        return count < 2 ? 0 : (spent - journal.trials().getFirst().spentSeconds()) / (count - 1);
    }

    /** What a trial takes beyond its cost, as for its verification. The first one's time includes the preparation. */
    private double overhead() {
        if (count < 2) {
            return 0;
        }
        Trial second = journal.trials().get(1);
        double before = journal.trials().getFirst().spentSeconds();
        return Math.max(0, second.spentSeconds() - before - second.outcome().seconds());
    }

    Outcome run(Trial.Phase phase, String technique, Map<String, String> changes, double limitSeconds)
            throws IOException, InterruptedException {
        Trial trial = closing.poll();
        if (trial == null || trial.phase() != phase || !trial.changes().equals(changes)) {
            closing.clear();
            Configuration configuration = Changes.applied(problem.space(), changes);
            double limit = isNoisy() ? Math.min(limitSeconds, Math.max(0, budget.seconds() - clock())) : limitSeconds;
            Outcome outcome = problem.objective().measure(configuration, limit);
            trial = new Trial(journal.trials().size() + 1, phase, technique, changes, outcome, clock());
            journal.append(trial);
            listener.accept(trial);
        }
        spent = trial.spentSeconds();
        count = trial.number();
        return trial.outcome();
    }

    private double clock() {
        return spentBefore + (System.nanoTime() - startNanos) / 1e9;
    }
}
