package io.jmpi.tune.search.scatter;

import io.jmpi.tune.schedule.Problem;
import io.jmpi.tune.schedule.Transfer;
import io.jmpi.tune.search.Candidate;
import io.jmpi.tune.search.Network;
import io.jmpi.tune.search.Species;
import java.util.List;
import java.util.SplittableRandom;

/** Scatter schedules: the greedy one, without a population. */
public final class ScatterSpecies implements Species<Candidate> {
    private final Problem problem;
    private final Network network;

    public ScatterSpecies(Problem problem, Network network) {
        this.problem = problem;
        this.network = network;
    }

    @Override
    public List<List<Transfer>> first() {
        return FirstFit.schedule(problem, network, Messages.of(problem, network));
    }

    @Override
    public int population() {
        return 0;
    }

    @Override
    public Candidate create(Goal goal, int serial, SplittableRandom random) {
        throw new UnsupportedOperationException("the population is empty");
    }

    @Override
    public Candidate breed(Goal goal, Candidate parent, Candidate mate, SplittableRandom random) {
        throw new UnsupportedOperationException("the population is empty");
    }
}
