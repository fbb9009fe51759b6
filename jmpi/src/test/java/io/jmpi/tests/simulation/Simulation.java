package io.jmpi.tests.simulation;

import static io.jmpi.tests.simulation.Run.require;

import io.jmpi.core.protocol.ProtocolView;
import java.util.ArrayList;
import java.util.List;

/** Writes one seed's programs, and directs their run: it kills a rank, judges each silence, and ends the job. */
final class Simulation {
    private final Stage stage;
    private final Run run;
    private final Cluster cluster;
    private final List<Rank> alive;
    private final List<Traffic> traffic = new ArrayList<>();

    /** The number of events after which a rank dies. */
    private final int deathTime;

    private Simulation(Stage stage) {
        this.stage = stage;
        run = stage.run;
        cluster = stage.cluster;
        alive = new ArrayList<>(cluster.ranks);
        deathTime = run.chance(run.mutation.needsDeath() ? 100 : 20)
                ? run.below(run.oneOf(30, 200, 600))
                : Integer.MAX_VALUE;
        for (Rank rank : alive) {
            for (int comm = 0; comm < Cluster.TRAFFIC_COMMS; comm++) {
                traffic.add(new Traffic(run, cluster, comm, rank));
            }
        }
        Traffic busiest = run.oneOf(traffic);
        List<Program> mains = alive.stream().map(rank -> rank.main).toList();
        // Later, messages that nobody has asked for yet bar most short cuts.
        for (int left = cluster.hasBoards ? run.below(4) : 0; left > 0; left--) {
            Exchange.scriptDialogue(run, Cluster.MAIN_COMM, mains);
        }
        int blockingPercent = run.oneOf(0, 25, 60);
        for (int left = 4 + run.below(20); left > 0; left--) {
            if (run.chance(blockingPercent)) {
                scriptBlocking(mains, Cluster.MAIN_COMM);
            } else if (run.chance(25)) {
                CollectivePart.script(run, cluster);
            } else {
                (run.chance(50) ? busiest : run.oneOf(traffic)).scriptBurst();
            }
        }
        List<Program> seconds = alive.stream().map(rank -> rank.second).toList();
        for (int left = run.oneOf(0, 0, 0, 6); left > 0; left--) {
            scriptBlocking(seconds, Cluster.SECOND_COMM);
        }
    }

    private void scriptBlocking(List<Program> programs, int comm) {
        if (run.chance(35)) {
            int any = comm == Cluster.MAIN_COMM ? run.below(Cluster.MAIN_COMM + 1) : comm;
            BlockingCollective.script(run, cluster, any, programs);
        } else if (run.chance(20)) {
            Exchange.scriptShift(run, comm, programs);
        } else if (cluster.hasHelpers() && run.chance(30)) {
            Exchange.scriptOverlap(run, comm, programs, cluster.eagerLimit());
        } else if (run.chance(cluster.hasBoards ? 50 : 10)) {
            Exchange.scriptDialogue(run, comm, programs);
        } else {
            Exchange.scriptPair(run, comm, programs);
        }
    }

    /** Throws an error that tells how to replay the seed, if it finds a fault. */
    static Run of(long seed, Mutation mutation) {
        Run run = new Run(seed, mutation, false);
        boolean transfersFail = run.chance(10);
        Stage stage = new Stage(run, new Cluster(run, transfersFail, 2 + run.below(7)));
        stage.perform("SimulationTest", seed, () -> new Simulation(stage).play());
        return run;
    }

    private void play() {
        alive.forEach(Rank::start);
        run.turns.play(() -> run.now() >= deathTime);
        if (run.now() >= deathTime) {
            killOne();
        }
        int before;
        do {
            stage.playUntil(() -> false);
            alive.forEach(Rank::requireNoWork);
            alive.forEach(Rank::requireRest);
            before = run.now();
            if (!run.killed) {
                traffic.forEach(Traffic::mopUp);
                alive.stream().filter(rank -> !rank.main.script.isEmpty()).forEach(Rank::recall);
            }
        } while (run.now() > before);

        alive.forEach(Rank::requireNoRequests);
        if (!run.damaged) {
            traffic.forEach(each -> each.ledger.checkOrder());
        }
        alive.forEach(Rank::dismiss);
        stage.playUntil(() -> false);
        if (!run.killed) {
            cluster.requireEmptyNetworks();
            List<String> leftovers = ProtocolView.leftovers(
                    alive.stream().map(rank -> rank.floors.engine).toList());
            require(leftovers.isEmpty(), () -> "something is left: " + leftovers);
        }
        leave();
    }

    /** Each of the others hears of it in its own time. */
    private void killOne() {
        Rank victim = alive.remove(run.below(alive.size()));
        run.damaged = true;
        run.killed = true;
        run.record(victim.number, "killed", -1, 0);
        cluster.kill(victim.number);
        for (List<Rank> unaware = new ArrayList<>(alive); !unaware.isEmpty(); ) {
            cluster.tellOfLoss(unaware.remove(run.below(unaware.size())).number, victim.number, false);
            int next = run.now() + run.below(run.oneOf(1, 30, 1000));
            run.turns.play(() -> run.now() >= next);
        }
    }

    private void leave() {
        run.closing = true;
        List<Turns.Player> leavers = new ArrayList<>();
        for (Rank rank : alive) {
            leavers.add(run.turns.start(rank.number, () -> {
                require(
                        rank.floors.watch.leave() != run.killed,
                        () -> "rank " + rank.number + " misjudged how the job ended");
                run.record(rank.number, "left", -1, 0);
            }));
        }
        stage.playUntil(() -> false);
        leavers.forEach(leaver -> require(leaver.ended, () -> "rank " + leaver.rank + " hangs in leaving"));
    }
}
