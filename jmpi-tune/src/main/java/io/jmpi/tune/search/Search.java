package io.jmpi.tune.search;

import io.jmpi.tune.schedule.ScheduleProblem;
import io.jmpi.tune.schedule.Transfer;
import io.jmpi.tune.search.broadcast.BroadcastSpecies;
import io.jmpi.tune.search.scatter.ScatterSpecies;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ForkJoinPool;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;

/**
 * Looks for a short schedule, with a valid one in hand from the start. The schedule after a given number of iterations
 * depends on the problem, the bound and the seed, but not on the number of threads or on timing.
 */
public final class Search {
    /**
     * The search ends at whichever limit comes first.
     *
     * @param iterations rounds of the whole population; with 0 the first schedule is the result
     */
    public record Settings(long seed, long iterations, Duration timeLimit, int threads) {}

    /** The length of the best schedule after so many iterations. */
    public record Progress(int steps, long iterations, Duration elapsed) {}

    /** Why the search ended. */
    public enum Ending {
        BOUND,
        ITERATIONS,
        TIME,
        CANCELLED
    }

    /** The same seed with these iterations as its budget gives these steps again. */
    public record Result(List<List<Transfer>> steps, long iterations, Duration elapsed, Ending ending) {}

    private Search() {}

    /**
     * Calls {@code progress} and {@code cancelled} on the caller's thread, once for the first schedule and once after
     * each iteration.
     *
     * @throws IllegalArgumentException if the problem is too large, or a sender cannot reach a receiver
     */
    public static Result run(
            ScheduleProblem problem,
            int lowerBound,
            Settings settings,
            Consumer<Progress> progress,
            BooleanSupplier cancelled) {
        long start = System.nanoTime();
        try (ForkJoinPool workers = new ForkJoinPool(settings.threads())) {
            Population<?> population = new Population<>(speciesOf(problem), lowerBound, settings.seed(), workers);
            long longestIteration = 0;
            for (long iterations = 0; ; iterations++) {
                Duration elapsed = Duration.ofNanos(System.nanoTime() - start);
                List<List<Transfer>> best = population.best();
                progress.accept(new Progress(best.size(), iterations, elapsed));
                if (best.size() <= Math.max(1, lowerBound)) {
                    return new Result(best, iterations, elapsed, Ending.BOUND);
                } else if (iterations >= settings.iterations() || population.isEmpty()) {
                    return new Result(best, iterations, elapsed, Ending.ITERATIONS);
                } else if (cancelled.getAsBoolean()) {
                    return new Result(best, iterations, elapsed, Ending.CANCELLED);
                } else if (elapsed.plusNanos(longestIteration).compareTo(settings.timeLimit()) >= 0) {
                    // An iteration cannot be cut short, so none starts that would probably end too late.
                    return new Result(best, iterations, elapsed, Ending.TIME);
                }
                long before = System.nanoTime();
                population.advance();
                longestIteration = Math.max(longestIteration, System.nanoTime() - before);
            }
        }
    }

    private static Species<?> speciesOf(ScheduleProblem problem) {
        FlatTopology network = new FlatTopology(problem.topology());
        return switch (problem.pattern()) {
            case SCATTER -> new ScatterSpecies(problem, network);
            case BROADCAST -> new BroadcastSpecies(problem, network);
        };
    }
}
