package io.jmpi.tune.search.broadcast;

import io.jmpi.tune.schedule.ScheduleProblem;
import io.jmpi.tune.schedule.Transfer;
import io.jmpi.tune.search.FlatTopology;
import io.jmpi.tune.search.Species;
import io.jmpi.tune.search.symmetry.Group;
import io.jmpi.tune.search.symmetry.Symmetries;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** Broadcast schedules: constructions to start from, and children that inherit whole forwarding trees. */
public final class BroadcastSpecies implements Species<BroadcastCandidate> {
    /** From this many deliveries on, a repair needs all the time for a few candidates. */
    private static final int LARGE = 2_000;

    private static final long MOST_DELIVERIES = 1 << 20;

    private final ScheduleProblem problem;
    private final FlatTopology network;
    private final Group trivial;
    private @Nullable Symmetries symmetries;

    /** @throws IllegalArgumentException if the problem is too large */
    public BroadcastSpecies(ScheduleProblem problem, FlatTopology network) {
        long deliveries = (long) problem.senders().size() * problem.topology().cpus();
        if (deliveries > MOST_DELIVERIES) {
            throw new IllegalArgumentException("the broadcast has " + deliveries
                    + " pairs of a sender and a CPU; the search takes at most " + MOST_DELIVERIES);
        }
        this.problem = problem;
        this.network = network;
        trivial = Group.trivial(network.routers);
    }

    @Override
    public List<List<Transfer>> first() {
        List<List<Transfer>> ring = VirtualRing.schedule(problem).orElse(null);
        if (ring != null && !problem.allPorts()) {
            return ring;
        }
        List<List<Transfer>> greedy = RarestFirst.schedule(problem, network, new SplittableRandom(0));
        return ring != null && ring.size() < greedy.size() ? ring : greedy;
    }

    @Override
    public int population() {
        return (long) problem.senders().size() * problem.receivers().size() < LARGE ? 4 : 2;
    }

    @Override
    public BroadcastCandidate create(Goal goal, int serial, SplittableRandom random) {
        Group group = serial % 2 == 1 ? someSymmetries(serial, random) : trivial;
        List<List<Transfer>> steps;
        if (group.order() > 1) {
            steps = List.of();
        } else {
            steps = serial % 4 == 0 ? goal.best() : RarestFirst.schedule(problem, network, random);
        }
        return new BroadcastCandidate(new Folding(problem, network, group), fitted(steps, goal.mostSteps()), random);
    }

    /** The trivial group if no other suits. */
    private Group someSymmetries(int serial, SplittableRandom random) {
        int senders = problem.senders().size();
        Group group = trivial;
        if (senders > 1) {
            group = serial % 8 == 1 ? symmetries().translations() : group;
            if (group.order() == 1) {
                group = symmetries().randomGroup(Math.max(2, senders >> random.nextInt(3)), 0, random);
            }
        }
        return Folding.movesEveryRouter(group, network) ? group : trivial;
    }

    /** Found on demand, since the first schedule often meets the bound. */
    private synchronized Symmetries symmetries() {
        if (symmetries == null) {
            symmetries = new Symmetries(problem, network);
        }
        return symmetries;
    }

    /** A message's tree is consistent only as a whole, so the child takes a whole one from the mate. */
    @Override
    public BroadcastCandidate breed(
            Goal goal, BroadcastCandidate parent, BroadcastCandidate mate, SplittableRandom random) {
        List<List<Transfer>> steps = fitted(parent.schedule(), goal.mostSteps());
        if (parent.faults() > 0) {
            int origin = parent.folding.origins.get(random.nextInt(parent.folding.origins.size()));
            List<List<Transfer>> donor = fitted(mate.schedule(), goal.mostSteps());
            for (int step = 0; step < steps.size(); step++) {
                steps.get(step).removeIf(transfer -> transfer.origin() == origin);
                donor.get(step).stream()
                        .filter(transfer -> transfer.origin() == origin)
                        .forEach(steps.get(step)::add);
            }
            steps.get(random.nextInt(steps.size())).removeIf(_ -> random.nextInt(4) == 0);
        }
        return new BroadcastCandidate(parent.folding, steps, random);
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
