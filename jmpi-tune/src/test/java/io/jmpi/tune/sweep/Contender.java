package io.jmpi.tune.sweep;

import io.jmpi.collectives.Catalogue;
import io.jmpi.collectives.Tuning;
import io.jmpi.core.schedule.Call;
import io.jmpi.core.schedule.Collective;
import io.jmpi.core.schedule.Hosts;
import io.jmpi.core.schedule.Schedule;
import io.jmpi.core.schedule.Step;
import io.jmpi.tune.simulation.Costs;
import io.jmpi.tune.simulation.Mapping;
import io.jmpi.tune.simulation.Network;
import io.jmpi.tune.simulation.PlannedCollective;
import io.jmpi.tune.simulation.Prediction;
import io.jmpi.tune.simulation.Simulation;
import io.jmpi.tune.topology.Topology;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** One algorithm at one point. What is known of its time is refined in stages, each dearer than the last. */
final class Contender {
    private enum Stage {
        FEW_RANKS,
        FIRST_HOST,
        UNCONTENDED,
        SIMULATED,
        ESTIMATED
    }

    // The limits are counts, so that the sweep gives the same on every machine.
    private static final long MOST_UNCONTENDED_MESSAGES = 35_000_000;
    private static final long MOST_CONNECTIONS = 300_000;
    private static final long MOST_SIMULATED_MESSAGES = 600_000;
    private static final long MOST_WORK = 100_000_000;
    private static final long MOST_ESTIMATED_MESSAGES = 1_100_000;

    /** An estimate solves for the flows' rates so often in a message's life, and not at each start and end. */
    private static final int SOLUTIONS_A_MESSAGE = 24;

    private static final int LEAST_SOLUTIONS = 128;

    /** Between more hosts than a switch has, a pairwise alltoall scatters its rounds. So this many of the first stand for all. */
    private static final int SAMPLED_ROUNDS = 160;

    /** Above this, flows between all pairs that queue for their links cost too much to solve for. Scattered ones cost more. */
    private static final int MOST_RANKS_ALL_CONTENDING = 128;

    final String algorithm;

    private final Point point;
    private final Notebook notebook;
    private final long messages;
    private final long connections;
    private final long generations;
    private final boolean affordable;
    private Stage stage = Stage.FEW_RANKS;
    private Timing timing;
    private boolean tooDear;

    Contender(Point point, String algorithm, Notebook notebook) {
        this.point = point;
        this.algorithm = algorithm;
        this.notebook = notebook;
        Layout layout = point.layout();
        Workload workload = new Workload(point, algorithm);
        // Not the root, which is often unlike the rest.
        int middle = layout.hosts() / 2 * layout.perHost();
        IntStream.of(middle - 1, middle).filter(rank -> rank > 0).forEach(workload::add);
        messages = workload.messages();
        connections = workload.connections();
        generations = workload.generations();
        boolean allContend = reachesAll() && workload.floodsLink(layout.perHost());
        affordable = messages <= MOST_SIMULATED_MESSAGES
                && !(allContend && layout.ranks() > MOST_RANKS_ALL_CONTENDING / (scatters() ? 2 : 1));
        workload.add(0);
        timing = new Timing(workload.seconds(), false);
    }

    /** Its time if that {@link #isExact}, or else a lower bound. */
    double seconds() {
        return timing.seconds();
    }

    boolean isExact() {
        return timing.exact();
    }

    /** Whether an estimate stands for its time. */
    boolean isEstimate() {
        return isExact() && stage == Stage.ESTIMATED;
    }

    boolean canRefine() {
        return !isExact() && !tooDear;
    }

    /** Whether its messages grow about as the square of the ranks. */
    boolean isHeavy() {
        return messages > 64L * point.layout().ranks();
    }

    /** Whether every rank sends to every other. */
    boolean reachesAll() {
        return connections >= (point.layout().ranks() - 1L) * point.layout().ranks();
    }

    /** Takes the next stage. A simulation stops when it passes the limit, which then is the bound. */
    void refine(double limitSeconds) {
        Timing next;
        if (stage == Stage.FEW_RANKS && isHeavy()) {
            stage = Stage.FIRST_HOST;
            next = notebook.get(key(point), this::firstHost);
        } else if (stage.compareTo(Stage.UNCONTENDED) < 0 && isWorthRunningUncontended()) {
            stage = Stage.UNCONTENDED;
            next = notebook.get(key(point), this::uncontended);
        } else if (stage != Stage.ESTIMATED && affordable) {
            stage = Stage.SIMULATED;
            next = notebook.get(key(point) + " " + limitSeconds, () -> simulate(limitSeconds, MOST_WORK));
            stage = next.seconds() == 0 ? Stage.ESTIMATED : stage;
        } else {
            stage = Stage.ESTIMATED;
            tooDear = messages * sampledShare() > MOST_ESTIMATED_MESSAGES;
            next = tooDear
                    ? timing
                    : new Timing(
                            Math.max(
                                    seconds(),
                                    notebook.get(key(point), this::estimate).seconds()),
                            true);
        }
        if (next.exact() && next.seconds() < seconds() * (1 - 1e-6)) {
            throw new IllegalStateException(
                    key(point) + " took " + next.seconds() + ", below its bound of " + seconds());
        }
        timing = next.exact() || next.seconds() > seconds() ? next : timing;
    }

    /** With a connection for each pair it costs about as much as the simulation, and bounds an alltoall no better than its workload. */
    private boolean isWorthRunningUncontended() {
        boolean needless = isHeavy() && reachesAll() && (affordable || point.collective() == Collective.ALLTOALL);
        return messages <= MOST_UNCONTENDED_MESSAGES && connections <= MOST_CONNECTIONS && !needless;
    }

    private String key(Point at) {
        return at + " " + algorithm + " " + stage;
    }

    private Timing firstHost() {
        Workload workload = new Workload(point, algorithm);
        IntStream.range(0, point.layout().perHost()).forEach(workload::add);
        return new Timing(workload.seconds(), false);
    }

    /** Planning takes most of the time, so the schedules are run on the other network too. */
    private Timing uncontended() {
        PackedSchedules schedules = new PackedSchedules(point, algorithm);
        Topology topology = point.layout().network(point.costs()).topology();
        for (Costs costs : Grid.NETWORKS) {
            if (!costs.equals(point.costs())) {
                notebook.put(key(point.withCosts(costs)), UncontendedRun.of(schedules, costs, topology));
            }
        }
        return UncontendedRun.of(schedules, point.costs(), topology);
    }

    /** A bound of 0 if it is too much work. */
    Timing simulate(double limitSeconds, long mostWork) {
        try {
            return run(new Simulation.Limits(limitSeconds, mostWork, 0), false)
                    .map(result -> new Timing(result.seconds(), true))
                    .orElse(new Timing(limitSeconds, false));
        } catch (Simulation.TooMuchWork _) {
            return new Timing(0, false);
        }
    }

    /** A coarse simulation, of a sample of the rounds where there is one. */
    Timing estimate() {
        double grain = firstHost().seconds() / Math.max(LEAST_SOLUTIONS, SOLUTIONS_A_MESSAGE * generations);
        Prediction sample = run(
                        new Simulation.Limits(Double.POSITIVE_INFINITY, Long.MAX_VALUE, grain), sampledShare() < 1)
                .orElseThrow();
        return new Timing(sample.seconds() / sampledShare(), true);
    }

    private boolean scatters() {
        return point.collective() == Collective.ALLTOALL
                && algorithm.equals("pairwise")
                && point.layout().hosts() > Layout.ARITY;
    }

    private double sampledShare() {
        return scatters() ? Math.min(1, SAMPLED_ROUNDS / (point.layout().ranks() - 1.0)) : 1;
    }

    private Optional<Prediction> run(Simulation.Limits limits, boolean sampled) {
        Network network = point.layout().network(point.costs());
        Mapping mapping = Mapping.block(network.topology(), point.layout().ranks());
        Hosts hosts = mapping.hosts(network);
        List<Call> calls = IntStream.range(0, hosts.ranks())
                .mapToObj(rank -> PlannedCollective.callOf(point.collective(), point.bytes(), hosts, rank))
                .toList();
        List<Schedule> schedules = calls.stream()
                .map(call -> Catalogue.plan(algorithm, call, Tuning.DEFAULT))
                .map(whole -> sampled ? firstRounds(whole) : whole)
                .toList();
        return Simulation.runWithin(
                limits,
                network,
                mapping,
                PlannedCollective.programs(schedules, calls.getFirst().elementBytes()));
    }

    private static Schedule firstRounds(Schedule whole) {
        int end = 0;
        for (int sends = 0; sends < SAMPLED_ROUNDS; end++) {
            sends += whole.steps().get(end) instanceof Step.Send ? 1 : 0;
        }
        return new Schedule(whole.algorithm(), whole.steps().subList(0, end), whole.scratchCount(), false);
    }
}
