package io.jmpi.tune.ensemble;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SplittableRandom;
import java.util.random.RandomGenerator;

/**
 * Searches a space for its lowest cost: {@link #ask} for a configuration, try it, and {@link #tell} the outcome. Several
 * techniques share one table of results, and a {@link Bandit} gives each trial to one of them. The proposals depend
 * only on the seed and on what was told. Not for use by several threads.
 */
public final class Ensemble {
    private static final String RANDOM = "random";
    private static final int ATTEMPTS = 64;
    private static final int CANDIDATES = 16;

    /** Seeds and then random points fill the table this far, so that there is something to cross and compare. */
    private static final int FIRST_TRIALS = 6;

    private final Space space;
    private final long seed;
    private final Table table = new Table();
    private final Bandit bandit = new Bandit();
    private final List<Technique> techniques = new ArrayList<>();
    private final Map<Point, String> seeds = new LinkedHashMap<>();

    public Ensemble(Space space, long seed) {
        this.space = space;
        this.seed = new SplittableRandom(seed).nextLong();
        if (space.dimensions() == 0) return;
        techniques.add(new DifferentialEvolution(space));
        techniques.add(new GreedyMutation(space, false));
        techniques.add(new GreedyMutation(space, true));
        if (has(Parameter.Kind.ORDERED)) techniques.add(new NelderMead(space));
        if (has(Parameter.Kind.PERMUTATION)) {
            for (Reordering.Operator operator : Reordering.Operator.values()) {
                techniques.add(new Reordering(space, operator));
            }
        }
    }

    /** Queues a configuration, which may be partial, ahead of the search's own. {@code label} is its technique. */
    public void seed(Configuration configuration, String label) {
        seeds.putIfAbsent(space.point(configuration), label);
    }

    /** A configuration that was neither proposed nor told before; empty once the space is exhausted. */
    public Optional<Proposal> ask() {
        return nextSeed().or(this::propose);
    }

    /**
     * As {@link #ask}, but after the seeds it changes only one or two parameters of the best point. It suits a search of
     * a few trials, which has none to spare for finding out which of many changes mattered.
     */
    public Optional<Proposal> askNearby() {
        return nextSeed().or(this::nearby).or(this::propose);
    }

    private Optional<Proposal> nextSeed() {
        return seeds.entrySet().stream()
                .filter(entry -> isNew(entry.getKey()))
                .findFirst()
                .map(entry -> take(entry.getKey(), entry.getValue()));
    }

    /** One for each trial, so that resuming needs no state beyond the results. */
    private RandomGenerator generator() {
        return new SplittableRandom(seed + table.taken().size());
    }

    private Optional<Proposal> nearby() {
        if (bestRow().isEmpty() || space.dimensions() == 0) return Optional.empty();
        Technique technique = new Nearby(space);
        RandomGenerator random = generator();
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            Point point = space.point(technique.propose(table.ranked(), random));
            if (isNew(point)) return Optional.of(take(point, technique.name()));
        }
        return Optional.empty();
    }

    private Optional<Proposal> propose() {
        RandomGenerator random = generator();
        if (table.ranked().size() >= FIRST_TRIALS && bestRow().isPresent()) {
            Forecast forecast = new Forecast(space, table.ranked());
            for (Technique technique : byScore(random)) {
                Optional<Point> point = candidate(technique, forecast, random);
                if (point.isPresent()) return Optional.of(take(point.get(), technique.name()));
            }
        }
        for (int attempt = 0; attempt < ATTEMPTS; attempt++) {
            Point point = space.randomPoint(random);
            if (isNew(point)) return Optional.of(take(point, RANDOM));
        }
        return Frontier.next(space, table.taken()).map(point -> take(point, RANDOM));
    }

    /**
     * Records a trial. It need not have been asked for: telling an earlier search's trials in their order resumes it.
     *
     * @throws IllegalArgumentException if the configuration is not of this space
     */
    public void tell(Proposal proposal, Score outcome) {
        boolean newBest = table.add(space.point(proposal.configuration()), outcome);
        bandit.add(proposal.technique(), newBest);
    }

    /** The finished trial of the lowest cost, and the earliest of equals. */
    public Optional<Configuration> best() {
        return bestRow().map(row -> space.configuration(row.point()));
    }

    private Optional<Table.Row> bestRow() {
        return table.ranked().stream().findFirst().filter(row -> row.outcome().status() == Score.Status.FINISHED);
    }

    private List<Technique> byScore(RandomGenerator random) {
        Map<String, Double> scores = new HashMap<>();
        for (Technique technique : techniques) scores.put(technique.name(), bandit.score(technique.name()));
        List<Technique> order = new ArrayList<>(techniques);
        Collections.shuffle(order, random); // breaks ties
        order.sort(Comparator.comparingDouble(technique -> -scores.getOrDefault(technique.name(), 0.0)));
        return order;
    }

    /** The most promising of a technique's next few untried points. */
    private Optional<Point> candidate(Technique technique, Forecast forecast, RandomGenerator random) {
        Map<Point, Double> hopes = new LinkedHashMap<>();
        for (int attempt = 0; attempt < ATTEMPTS && hopes.size() < CANDIDATES; attempt++) {
            Point point = space.point(technique.propose(table.ranked(), random));
            if (isNew(point)) hopes.computeIfAbsent(point, forecast::hope);
        }
        return hopes.entrySet().stream().min(Map.Entry.comparingByValue()).map(Map.Entry::getKey);
    }

    private boolean has(Parameter.Kind kind) {
        return space.parameters().stream().anyMatch(parameter -> parameter.kind() == kind);
    }

    private boolean isNew(Point point) {
        return !table.taken().contains(point);
    }

    private Proposal take(Point point, String technique) {
        table.taken().add(point);
        return new Proposal(space.configuration(point), technique);
    }
}
