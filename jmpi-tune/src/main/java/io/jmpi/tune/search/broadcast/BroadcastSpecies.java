package io.jmpi.tune.search.broadcast;

import io.jmpi.tune.schedule.Problem;
import io.jmpi.tune.schedule.Transfer;
import io.jmpi.tune.search.Network;
import io.jmpi.tune.search.Species;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/** Broadcast schedules: constructions to start from, and children that inherit whole forwarding trees. */
public final class BroadcastSpecies implements Species<BroadcastCandidate> {
    /** From this many deliveries on, a repair needs all the time for a few candidates. */
    private static final int LARGE = 2_000;

    private final Problem problem;
    private final Network network;

    public BroadcastSpecies(Problem problem, Network network) {
        this.problem = problem;
        this.network = network;
    }

    @Override
    public List<List<Transfer>> first() {
        List<List<Transfer>> ring = VirtualRing.schedule(problem).orElse(null);
        if (ring != null && !problem.allPorts()) {
            return ring;
        }
        List<List<Transfer>> greedy = RarestFirst.schedule(problem, new SplittableRandom(0));
        return ring != null && ring.size() < greedy.size() ? ring : greedy;
    }

    @Override
    public int population() {
        return (long) problem.senders().size() * problem.receivers().size() < LARGE ? 4 : 2;
    }

    @Override
    public BroadcastCandidate create(Goal goal, int serial, SplittableRandom random) {
        List<List<Transfer>> steps = serial % 2 == 0 ? goal.best() : RarestFirst.schedule(problem, random);
        return new BroadcastCandidate(problem, network, fitted(steps, goal.mostSteps()), random);
    }

    /** A message's tree is consistent only as a whole, so the child takes one or a few whole ones from the mate. */
    @Override
    public BroadcastCandidate breed(
            Goal goal, BroadcastCandidate parent, BroadcastCandidate mate, SplittableRandom random) {
        List<List<Transfer>> steps = fitted(parent.schedule(), goal.mostSteps());
        if (parent.faults() > 0) {
            int origin = problem.senders().get(random.nextInt(problem.senders().size()));
            List<List<Transfer>> donor = fitted(mate.schedule(), goal.mostSteps());
            for (int step = 0; step < steps.size(); step++) {
                steps.get(step).removeIf(transfer -> transfer.origin() == origin);
                donor.get(step).stream().filter(transfer -> transfer.origin() == origin).forEach(steps.get(step)::add);
            }
            steps.get(random.nextInt(steps.size())).removeIf(_ -> random.nextInt(4) == 0);
        }
        return new BroadcastCandidate(problem, network, steps, random);
    }

    /** A changeable copy of the first steps: no transfer in them depends on a later one. */
    private static List<List<Transfer>> fitted(List<List<Transfer>> steps, int length) {
        List<List<Transfer>> copy = new ArrayList<>();
        for (int step = 0; step < length; step++) {
            copy.add(step < steps.size() ? new ArrayList<>(steps.get(step)) : new ArrayList<>());
        }
        return copy;
    }
}
