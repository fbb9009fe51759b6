package io.jmpi.tune.sweep;

import io.jmpi.core.schedule.Collective;
import io.jmpi.core.settings.Settings;
import io.jmpi.tune.simulation.Costs;
import io.jmpi.tune.simulation.Mapping;
import io.jmpi.tune.simulation.Network;
import io.jmpi.tune.simulation.PlannedCollective;
import io.jmpi.tune.simulation.Simulation;
import io.jmpi.tune.topology.Topology;
import java.util.Map;
import java.util.stream.IntStream;

/** One algorithm at one point. What is known of its time is refined in stages, each dearer than the last. */
final class Contender {
    private enum Stage {
        FEW_RANKS,
        FIRST_HOST,
        UNCONTENDED,
        SIMULATED
    }

    // The limits are counts, so that the sweep gives the same on every machine.
    private static final long MOST_UNCONTENDED_MESSAGES = 35_000_000;
    private static final long MOST_CONNECTIONS = 300_000;
    private static final long MOST_SIMULATED_MESSAGES = 600_000;
    private static final long MOST_WORK = 100_000_000;

    /** Above this, flows between all pairs that queue for their links cost too much to solve for. */
    private static final int MOST_RANKS_ALL_CONTENDING = 128;

    final String algorithm;

    private final Point point;
    private final Notebook notebook;
    private final long messages;
    private final long connections;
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
        boolean allContend = reachesAll() && workload.floodsLink(layout.perHost());
        affordable = messages <= MOST_SIMULATED_MESSAGES && !(allContend && layout.ranks() > MOST_RANKS_ALL_CONTENDING);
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
        } else {
            stage = Stage.SIMULATED;
            next = !affordable
                    ? new Timing(0, false)
                    : notebook.get(key(point) + " " + limitSeconds, () -> simulate(limitSeconds));
            tooDear = next.seconds() == 0;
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
    Timing simulate(double limitSeconds) {
        Network network = point.layout().network(point.costs());
        Mapping mapping = Mapping.block(network.topology(), point.layout().ranks());
        Settings forced =
                new Settings(Map.of("jmpi.collective." + point.collective().label(), algorithm), Map.of());
        try {
            return new PlannedCollective(forced, point.collective(), point.bytes(), mapping.hosts(network))
                    .simulateUntil(limitSeconds, MOST_WORK, network, mapping)
                    .map(result -> new Timing(result.seconds(), true))
                    .orElse(new Timing(limitSeconds, false));
        } catch (Simulation.TooMuchWork _) {
            return new Timing(0, false);
        }
    }
}
