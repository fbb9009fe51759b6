package io.jmpi.tune.simulation;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;

/** One run of some ranks' programs on a network. All start at time 0. The same input gives the same result. */
public final class Simulation {
    /** Stops a run whose flows contend so much that solving for their rates would not end in reasonable time. */
    private static final long MOST_WORK = 1_500_000_000L;

    final Clock clock = new Clock();
    final Messages messages;
    final double overhead;

    private final FairShares shares = new FairShares(clock);
    private final Links links;
    private final int ranks;
    private final List<Task> aligned = new ArrayList<>();

    private Simulation(Network network, Mapping mapping) {
        ranks = mapping.ranks();
        links = new Links(network);
        messages = new Messages(network, mapping.cpusOn(network.topology()), clock, shares, links);
        overhead = network.costs().overhead();
    }

    /**
     * Runs the program of each rank, reading it only as far as the rank has come.
     *
     * @throws IllegalArgumentException if the programs deadlock, a message has no path, or the work passes its limit
     */
    public static Prediction run(Network network, Mapping mapping, IntFunction<Iterator<Action>> programs) {
        return runUntil(Double.POSITIVE_INFINITY, network, mapping, programs).orElseThrow();
    }

    /** As {@link #run}, but gives up, with no result, once the simulated time has passed the limit. */
    public static Optional<Prediction> runUntil(
            double limitSeconds, Network network, Mapping mapping, IntFunction<Iterator<Action>> programs) {
        return new Simulation(network, mapping).run(programs, limitSeconds);
    }

    private Optional<Prediction> run(IntFunction<Iterator<Action>> programs, double limitSeconds) {
        List<Double> ends = new ArrayList<>(Collections.nCopies(ranks, Double.NaN));
        Task[] tasks = new Task[ranks];
        Arrays.setAll(tasks, rank -> new Task(this, rank, programs.apply(rank), () -> ends.set(rank, clock.now())));
        for (Task task : tasks) {
            clock.at(0, task::proceed);
        }
        while (clock.advance()) {
            if (clock.now() > limitSeconds && ends.contains(Double.NaN)) {
                return Optional.empty();
            }
            shares.update();
            if (shares.work() > MOST_WORK) {
                throw new IllegalArgumentException("too many messages contend at once: the simulator reached its limit"
                        + " of work after " + messages.count() + " messages; try fewer ranks or another algorithm");
            }
        }
        int stuck = ends.indexOf(Double.NaN);
        if (stuck >= 0) {
            throw new IllegalArgumentException(
                    "the ranks deadlock: rank " + stuck + " waits for " + tasks[stuck].obstacle());
        }
        return Optional.of(new Prediction(Collections.max(ends), List.copyOf(ends), messages.count(), links.loads()));
    }

    void align(Task task) {
        aligned.add(task);
        if (aligned.size() == ranks) {
            aligned.forEach(each -> clock.at(clock.now(), each::proceed));
            aligned.clear();
        }
    }
}
