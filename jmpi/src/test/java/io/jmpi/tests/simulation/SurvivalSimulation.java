package io.jmpi.tests.simulation;

import static io.jmpi.tests.simulation.Run.require;

import io.jmpi.Comm;
import io.jmpi.MpiException;
import io.jmpi.core.progress.Engine;
import io.jmpi.core.protocol.ProtocolView;
import io.jmpi.core.recovery.RecoveryView;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Directs one seed of a job that survives: it deals the blows, gives the ticks, judges each silence, and ends the job. */
final class SurvivalSimulation {
    /** Longer than a rank leaves a vote to another, and then longer than it waits for one. */
    private static final long SHORT_PAUSE_NANOS = TimeUnit.SECONDS.toNanos(2);

    private static final long LONG_PAUSE_NANOS = TimeUnit.HOURS.toNanos(1);

    private static final List<Trouble> LESSER_TROUBLES =
            List.of(Trouble.NONE, Trouble.REVOCATION, Trouble.LINK, Trouble.SPLIT, Trouble.SPLIT);

    private final Stage stage;
    private final Run run;
    private final List<Rank> ranks;
    private final Fate fate;
    private final Judge judge;
    private final Epoch first;

    // By rank.
    private final List<Survivor> survivors = new ArrayList<>();
    private final List<Idling> idlings = new ArrayList<>();

    /** The ranks whose periodic work is due. */
    private final BitSet ticking = new BitSet();

    /** About how many events lie between two ticks. */
    private final int pace;

    private enum Trouble {
        NONE,
        REVOCATION,
        LINK,
        SPLIT,
        DEATHS
    }

    private SurvivalSimulation(Stage stage) {
        this.stage = stage;
        run = stage.run;
        ranks = stage.cluster.ranks;
        fate = new Fate(stage);
        judge = new Judge(stage, fate);
        pace = run.oneOf(5, 30, 1000);
        Trouble trouble = run.chance(60) ? Trouble.DEATHS : run.oneOf(LESSER_TROUBLES);
        Marksman marksman = new Marksman(run, fate, plan(trouble), ranks.size());
        run.faults = fate;
        run.wiretap = marksman;

        int comm = run.below(Cluster.TRAFFIC_COMMS);
        int sabotagePercent = trouble == Trouble.REVOCATION ? 80 : trouble == Trouble.NONE ? 0 : 10;
        List<Integer> members = Survivor.ranksOf(ranks.getFirst().comms.get(comm));
        first = new Epoch(stage, members, run.oneOf(1, 1, 2), sabotagePercent);
        int hastyPercent = run.oneOf(0, 0, 50, 100);
        for (Rank rank : ranks) {
            Survivor survivor = new Survivor(run, rank, judge, marksman);
            survivors.add(survivor);
            script(rank, survivor, rank.comms.get(comm), run.chance(hastyPercent));
        }
    }

    /** Throws an error that tells how to replay the seed, if it finds a fault. */
    static Run of(long seed, Mutation mutation) {
        Run run = new Run(seed, mutation, true);
        int size = run.chance(90) ? 2 + run.below(8) : Agreement.MOST_RANKS - run.below(run.oneOf(3, 15));
        Stage stage = new Stage(run, new Cluster(run, false, size));
        stage.perform("SurvivalSimulationTest", seed, () -> new SurvivalSimulation(stage).play());
        return run;
    }

    /** Returns how many more ranks are to die at steps of agreements. */
    private int plan(Trouble trouble) {
        return switch (trouble) {
            case NONE, REVOCATION -> 0;
            case LINK -> {
                fate.planLinkFailure();
                yield run.oneOf(0, 0, 1);
            }
            case SPLIT -> {
                fate.planSplit();
                yield run.oneOf(0, 0, 1);
            }
            case DEATHS -> {
                for (int left = run.oneOf(0, 0, 1, 2); left > 0; left--) {
                    fate.planDeath();
                }
                if (run.chance(25)) {
                    fate.planDeathInTransfer();
                }
                yield run.oneOf(1, 2, 3, 5);
            }
        };
    }

    /** A {@code hasty} rank finishes as soon as it has decided. The others wait in a call until all are done. */
    private void script(Rank rank, Survivor survivor, Comm comm, boolean hasty) {
        rank.floors.survival.relyOnMajority();
        for (int skipped = run.below(3); skipped > 0; skipped--) {
            rank.floors.home.newContextId(); // so that the ranks' ids of a communicator differ
        }
        Idling idling = new Idling(rank);
        idlings.add(idling);
        rank.main.script.add(() -> {
            try {
                survivor.play(first, comm);
                rank.main.inside = null;
                if (hasty) {
                    run.reached.add("finishing at once");
                } else {
                    rank.floors.engine.run(idling);
                }
                leave(rank);
            } catch (MpiException e) {
                judge.onThrown(rank.number, e);
            }
        });
    }

    private void play() {
        for (Rank rank : ranks) {
            rank.start();
            run.turns.start(rank.number, () -> tickWhenDue(rank));
        }
        playToTheEnd();
        List<Rank> staying =
                living().stream().filter(rank -> !fate.leaving.get(rank.number)).toList();
        living().forEach(Rank::requireRest);
        checkEnd(staying);
        staying.forEach(rank -> idlings.get(rank.number).end());
        playToTheEnd();
        living().forEach(Rank::requireRest);
    }

    private List<Rank> living() {
        return fate.living().stream().map(ranks::get).toList();
    }

    private void tickWhenDue(Rank rank) {
        while (true) {
            run.turns.await(() -> ticking.get(rank.number), Engine.FOREVER);
            ticking.clear(rank.number);
            rank.floors.survival.tick();
        }
    }

    /** Until nothing more can happen, however long the ranks wait. */
    private void playToTheEnd() {
        do {
            playUntilSilent();
        } while (fate.hasten()
                || isStirredByTicks(0)
                || isStirredByTicks(SHORT_PAUSE_NANOS)
                || isStirredByTimeOuts()
                || isStirredByTicks(LONG_PAUSE_NANOS));
    }

    private void playUntilSilent() {
        boolean busy;
        do {
            int next = run.now() + 1 + run.below(pace);
            busy = stage.playUntil(() -> run.now() >= next || fate.isDue());
            judge.requireOneJob();
            judge.buryStopped();
            busy |= fate.isDue();
            fate.strike();
            if (busy && run.damaged) {
                ticking.set(run.below(ranks.size()));
            }
        } while (busy);
        living().forEach(Rank::requireNoWork);
    }

    /** A job in which nothing has gone wrong gets none, so a lost wake-up hangs it. */
    private boolean isStirredByTicks(long pauseNanos) {
        if (!run.damaged && !run.closing) {
            return false;
        }
        run.record(-1, "all tick", -1, pauseNanos); // an event gives new turns to the threads that nap
        int before = run.now();
        run.turns.skip(pauseNanos);
        ticking.set(0, ranks.size());
        playUntilSilent();
        return run.now() > before;
    }

    private boolean isStirredByTimeOuts() {
        fate.timeOut();
        return fate.hasten();
    }

    private void leave(Rank rank) {
        rank.main.enter("leaving");
        rank.dismiss();
        fate.beforeLeaving(rank.number);
        run.closing = true;
        if (rank.floors.watch.leave()) {
            run.record(rank.number, "left", -1, 0);
        } else {
            judge.onStopped(rank.number, rank.floors.engine.health.why());
            run.turns.pass();
        }
    }

    private void checkEnd(List<Rank> staying) {
        List<Integer> numbers = staying.stream().map(rank -> rank.number).toList();
        List<String> leftovers = new ArrayList<>(ProtocolView.leftovers(
                staying.stream().map(rank -> rank.floors.engine).toList()));
        for (Rank rank : staying) {
            RecoveryView.leftovers(rank.floors.survival)
                    .forEach(what -> leftovers.add("rank " + rank.number + " has " + what));
            List<Integer> unheard = survivors.get(rank.number).unheardRevocations(numbers);
            require(unheard.isEmpty(), () -> "rank " + rank.number + " never heard of the revocation of " + unheard);
        }
        require(leftovers.isEmpty(), () -> "something is left: " + leftovers);
        if (!fate.island.isEmpty() && !living().isEmpty()) {
            run.reached.add("one side goes on");
        }
        if (!run.closing && fate.living().stream().noneMatch(judge::isInTrouble) && living().size() == ranks.size()) {
            first.chain()
                    .forEach(epoch ->
                            epoch.agreements.forEach(each -> each.rounds.requireLogarithmic(run, each.members.size())));
            run.reached.add(run.damaged ? "revocation with no death" : "no failure");
        }
    }
}
