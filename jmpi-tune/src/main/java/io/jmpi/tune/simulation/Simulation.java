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
    final Costs costs;

    private final FairShares shares = new FairShares(clock);
    private final Links links;
    private final int ranks;
    private final List<Task> aligned = new ArrayList<>();
    private double lastAligned;
    private int finished;

    /**
     * How far a run goes, and how exactly.
     *
     * @param seconds of simulated time, after which the run gives up
     * @param work in looks at a flow, which are as many on every machine
     * @param grain the least time between two solutions for the flows' rates. A new flow waits for the next, so all but 0 trades
     *     accuracy for speed
     */
    public record Limits(double seconds, long work, double grain) {}

    /** The work on contending flows has passed its limit. */
    public static final class TooMuchWork extends IllegalArgumentException {
        private static final long serialVersionUID = 1;

        private TooMuchWork(long messages) {
            super("too many messages contend at once: the simulator reached its limit of work after " + messages
                    + " messages; try fewer ranks or another algorithm");
        }
    }

    private Simulation(Network network, Mapping mapping) {
        ranks = mapping.ranks();
        links = new Links(network);
        messages = new Messages(network, mapping.cpusOn(network.topology()), clock, shares, links);
        costs = network.costs();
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
        return runWithin(new Limits(limitSeconds, MOST_WORK, 0), network, mapping, programs);
    }

    public static Optional<Prediction> runWithin(
            Limits limits, Network network, Mapping mapping, IntFunction<Iterator<Action>> programs) {
        return new Simulation(network, mapping).run(programs, limits);
    }

    private Optional<Prediction> run(IntFunction<Iterator<Action>> programs, Limits limits) {
        List<Double> ends = new ArrayList<>(Collections.nCopies(ranks, Double.NaN));
        Task[] tasks = new Task[ranks];
        Arrays.setAll(
                tasks,
                rank -> new Task(this, rank, 0, programs.apply(rank), end -> {
                    ends.set(rank, end);
                    finished++;
                }));
        for (Task task : tasks) {
            clock.at(0, () -> task.proceedAt(0));
        }
        Clock.Alarm nextSolution = new Clock.Alarm(() -> {});
        double solvedUntil = 0;
        while (clock.advance()) {
            if (clock.now() > limits.seconds() && finished < ranks) {
                return Optional.empty();
            } else if (clock.isDue(solvedUntil)) {
                shares.update(limits.grain() > 0);
                solvedUntil = clock.now() + limits.grain();
            } else {
                clock.set(nextSolution, solvedUntil);
            }
            if (shares.work() > limits.work()) {
                throw new TooMuchWork(messages.count());
            }
        }
        int stuck = ends.indexOf(Double.NaN);
        if (stuck >= 0) {
            throw new IllegalArgumentException(
                    "the ranks deadlock: rank " + stuck + " waits for " + tasks[stuck].obstacle());
        }
        double seconds = Collections.max(ends);
        return seconds > limits.seconds()
                ? Optional.empty()
                : Optional.of(new Prediction(seconds, List.copyOf(ends), messages.count(), links.loads()));
    }

    void align(Task task, double time) {
        aligned.add(task);
        lastAligned = Math.max(lastAligned, time);
        if (aligned.size() == ranks) {
            double moment = lastAligned;
            aligned.forEach(each -> clock.at(clock.now(), () -> each.proceedAt(moment)));
            aligned.clear();
        }
    }
}
