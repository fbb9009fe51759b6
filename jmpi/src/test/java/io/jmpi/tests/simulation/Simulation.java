package io.jmpi.tests.simulation;

import static io.jmpi.tests.simulation.Run.require;

import io.jmpi.core.protocol.ProtocolView;
import java.util.ArrayList;
import java.util.List;

/** Runs one seed's program on the calling thread, choosing at each step which rank makes a call. */
final class Simulation {
    private static final int MOST_STEPS = 1_000_000;
    private static final int EVENTS_SHOWN = 25;

    private final Run run;
    private final Cluster cluster;
    private final List<Rank> alive;
    private final List<Traffic> traffic = new ArrayList<>();

    /** Each rank as often as it is fast. */
    private final List<Rank> turns = new ArrayList<>();

    private final int deathStep;
    private int steps;

    private Simulation(Run run) {
        this.run = run;
        cluster = new Cluster(run, run.chance(10));
        alive = new ArrayList<>(cluster.ranks);
        deathStep = run.chance(20) ? run.below(run.oneOf(30, 200, 600)) : -1;
        for (Rank rank : alive) {
            for (int comm = 0; comm < Cluster.COMMS; comm++) {
                traffic.add(new Traffic(run, cluster, comm, rank));
            }
            for (int speed = run.oneOf(1, 3, 3, 8); speed > 0; speed--) {
                turns.add(rank);
            }
        }
        Traffic busiest = run.oneOf(traffic);
        for (int left = 4 + run.below(20); left > 0; left--) {
            if (run.chance(25)) {
                CollectivePart.script(run, cluster);
            } else {
                (run.chance(50) ? busiest : run.oneOf(traffic)).scriptBurst();
            }
        }
    }

    /** Throws an error that tells how to replay the seed, if it finds a fault. */
    static Run of(long seed, Mutation mutation) {
        Run run = new Run(seed, mutation);
        Simulation simulation = null;
        try {
            simulation = new Simulation(run);
            simulation.play();
            return run;
        } catch (RuntimeException | AssertionError e) {
            StringBuilder report = new StringBuilder("seed " + seed + ": " + e.getMessage());
            report.append("\nReplay: mvn -Dquick package -pl jmpi -am -Dsurefire.failIfNoSpecifiedTests=false")
                    .append(" -Dtest='SimulationTest#seedsPass' -Djmpitest.seed=")
                    .append(seed)
                    .append('\n')
                    .append(simulation == null ? "" : simulation.cluster)
                    .append("\nThe last events:");
            for (Run.Event event : run.trace.subList(Math.max(0, run.now() - EVENTS_SHOWN), run.now())) {
                report.append("\n  ").append(event);
            }
            throw new AssertionError(report.toString(), e);
        }
    }

    private void play() {
        int before;
        do {
            runUntilSilent();
            before = run.now();
            if (nobodyDied()) {
                traffic.forEach(Traffic::mopUp);
            }
        } while (run.now() > before);

        for (Rank rank : alive) {
            require(
                    rank.open.isEmpty() && rank.script.isEmpty(),
                    () -> "rank " + rank.number + " hangs in "
                            + rank.open.stream().map(Rank.Open::name).toList());
        }
        if (!run.damaged) {
            traffic.forEach(each -> each.ledger.checkOrder());
        }
        if (nobodyDied()) {
            cluster.requireEmptyNetworks();
            List<String> leftovers = ProtocolView.leftovers(
                    alive.stream().map(rank -> rank.floors.engine).toList());
            require(leftovers.isEmpty(), () -> "something is left: " + leftovers);
        }
        run.closing = true;
        for (Rank rank : alive) {
            require(
                    rank.floors.watch.leave() == nobodyDied(),
                    () -> "rank " + rank.number + " misjudged how the job ended");
        }
    }

    private boolean nobodyDied() {
        return alive.size() == cluster.size;
    }

    private void runUntilSilent() {
        int before;
        do {
            before = run.now();
            for (int i = 0; i < 8 * cluster.size; i++) {
                step();
            }
            if (run.now() == before) {
                run.calm = true;
                alive.forEach(Rank::sweep);
                alive.forEach(Rank::sweep); // a rank's last test may have ended a request that it tested earlier
                run.calm = false;
            }
        } while (run.now() > before);
    }

    private void step() {
        require(steps < MOST_STEPS, () -> "the job is still busy after " + MOST_STEPS + " steps");
        if (steps++ == deathStep) {
            Rank victim = alive.remove(run.below(alive.size()));
            turns.removeIf(rank -> rank.number == victim.number);
            run.damaged = true;
            run.record(victim.number, "killed", -1, 0);
            cluster.kill(victim.number);
        }
        run.oneOf(turns).step();
    }
}
