package io.jmpi.tests.simulation;

import static io.jmpi.tests.simulation.Run.require;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.core.protocol.Damage;
import io.jmpi.spi.Failure;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/** What befalls a job that survives: deaths, failed links and splits; who hears of them when; and who may stop for them. */
final class Fate {
    private final Run run;
    private final Cluster cluster;
    private final int size;

    /** Whether a death is certain on other hosts too, as under a launcher. If not, those need a vote. */
    private final boolean announced;

    private final BitSet killed = new BitSet();

    /** The ranks that are about to die, and of which some frames are lost already. */
    private final BitSet doomed = new BitSet();

    /** The ranks that have begun to leave. */
    private final BitSet leaving = new BitSet();

    /** The ends of a failed link. */
    private final BitSet severed = new BitSet();

    /** One side of a split. */
    private final BitSet island = new BitSet();

    // By rank: the peers that its frames no longer reach, and those of whose loss it has been or will be told.
    private final BitSet[] unreached;
    private final BitSet[] told;

    private final List<Blow> blows = new ArrayList<>();

    /** It falls after so many events, or at a silence. */
    private record Blow(int time, Runnable action) {}

    Fate(Stage stage) {
        run = stage.run;
        cluster = stage.cluster;
        size = cluster.size;
        announced = run.chance(65);
        unreached = IntStream.range(0, size).mapToObj(_ -> new BitSet()).toArray(BitSet[]::new);
        told = IntStream.range(0, size).mapToObj(_ -> new BitSet()).toArray(BitSet[]::new);
    }

    private void after(int events, Runnable action) {
        blows.add(new Blow(run.now() + events, action));
    }

    private int someTime() {
        return run.below(size * run.oneOf(10, 40, 150));
    }

    void planDeath() {
        int victim = run.below(size);
        after(someTime(), () -> {
            if (!killed.get(victim) && killed.cardinality() + doomed.cardinality() < size - 1) {
                kill(victim);
            }
        });
    }

    /** Links inside a host do not fail, so on one host this does nothing. */
    void planLinkFailure() {
        int rank = run.below(size);
        int peer = run.below(size);
        after(someTime(), () -> {
            if (leaving.isEmpty() && !cluster.shareHost(rank, peer)) {
                run.record(rank, "link fails", peer, 0);
                severed.set(rank);
                severed.set(peer);
                cut(rank, peer);
            }
        });
    }

    void planSplit() {
        BitSet side = new BitSet();
        for (int left = 1 + run.below(size / 2); left > 0; left--) {
            side.or(cluster.neighbours(run.below(size)));
        }
        after(someTime(), () -> {
            if (leaving.isEmpty() && side.cardinality() < size) {
                run.record(-1, 2 * side.cardinality() == size ? "even split" : "uneven split", -1, 0);
                island.or(side);
                side.stream().forEach(rank -> IntStream.range(0, size).filter(peer -> !side.get(peer)).forEach(peer -> cut(rank, peer)));
            }
        });
    }

    private void cut(int rank, int peer) {
        run.damaged = true;
        unreached[rank].set(peer);
        unreached[peer].set(rank);
        tell(rank, peer, false);
        tell(peer, rank, false);
    }

    /** In the rank's own time. */
    private void tell(int rank, int peer, boolean certain) {
        if (certain || !told[rank].get(peer)) {
            told[rank].set(peer);
            after(run.below(run.oneOf(1, 30, 30, 1000)), () -> cluster.tellOfLoss(rank, peer, certain));
        }
    }

    /** Whether the rank may be chosen to die. One always lives. */
    boolean mayDie(int rank) {
        return !doomed.get(rank) && killed.cardinality() + doomed.cardinality() < size - 1;
    }

    /**
     * On one of the rank's threads: from here on its frames are lost, for some peers or all. It dies at once, or runs on
     * for a while, so that it may return from a call of which no other rank will ever hear.
     */
    void doom(int rank) {
        run.damaged = true;
        if (run.chance(40)) {
            kill(rank);
            run.turns.pass();
            return;
        }
        doomed.set(rank);
        int percent = run.oneOf(50, 100);
        IntStream.range(0, size).filter(peer -> peer != rank && run.chance(percent)).forEach(unreached[rank]::set);
        after(run.below(run.oneOf(10, 300)), () -> kill(rank));
    }

    private void kill(int victim) {
        if (killed.get(victim)) {
            return;
        }
        run.damaged = true;
        run.record(victim, "killed", -1, 0);
        killed.set(victim);
        doomed.clear(victim);
        cluster.kill(victim);
        for (int rank : living()) {
            boolean beyondSplit = island.get(rank) != island.get(victim);
            tell(rank, victim, cluster.shareHost(rank, victim) || (announced && !beyondSplit));
        }
    }

    /** On the rank's thread. What a rank sends before it leaves in good order is never lost, so one that is doomed dies here. */
    void beforeLeaving(int rank) {
        if (doomed.get(rank)) {
            kill(rank);
            run.turns.pass();
        }
        leaving.set(rank);
    }

    /** A network drops the connection to a peer that its rank has given up. */
    boolean loses(int rank, int peer) {
        return unreached[rank].get(peer) || (damageOf(rank).lost.get(peer) && !cluster.shareHost(rank, peer));
    }

    private Damage damageOf(int rank) {
        return cluster.ranks.get(rank).floors.engine.protocol.damage;
    }

    List<Integer> living() {
        return IntStream.range(0, size).filter(rank -> !killed.get(rank)).boxed().toList();
    }

    boolean isLeaving(int rank) {
        return leaving.get(rank);
    }

    /** Whether another rank may rightly give it up. */
    boolean isInTrouble(int rank) {
        return killed.get(rank) || !island.isEmpty() || suspects().get(rank);
    }

    /** The ends of failed links and of failed transfers between living ranks, either of which may be voted out. */
    private BitSet suspects() {
        BitSet all = (BitSet) severed.clone();
        BitSet dead = new BitSet();
        for (Run.Event event : run.trace) {
            if (event.what().equals("killed")) {
                dead.set(event.rank());
            } else if (event.what().equals("pull failed")) {
                all.set(event.peer());
                all.set(dead.get(event.peer()) ? event.peer() : event.rank());
            }
        }
        return all;
    }

    // The rest is for the director.

    boolean isDue() {
        for (Blow blow : blows) {
            if (blow.time <= run.now()) {
                return true;
            }
        }
        return false;
    }

    /** Lets what is due happen. */
    void strike() {
        for (int i = 0; i < blows.size(); i++) {
            if (blows.get(i).time <= run.now()) {
                blows.remove(i--).action.run();
            }
        }
    }

    /** At a silence: lets one thing happen before its time. Returns false if none is left. */
    boolean hasten() {
        if (blows.isEmpty()) {
            return false;
        }
        blows.remove(run.below(blows.size())).action.run();
        return true;
    }

    /** A rank that has been given up alive learns of it: on its host from its mailbox, and elsewhere by a time-out. */
    void timeOut() {
        for (int rank : living()) {
            for (int peer : living()) {
                if (!cluster.shareHost(rank, peer) && damageOf(peer).lost.get(rank)) {
                    tell(rank, peer, false);
                } else if (damageOf(peer).dead.get(rank) && !told[rank].get(rank)) {
                    tell(rank, rank, true);
                }
            }
        }
    }

    /** The process of a rank that has failed ends. */
    void buryStopped() {
        for (int rank : living()) {
            var health = cluster.ranks.get(rank).floors.engine.health;
            if (!leaving.get(rank) && !health.isSound()) {
                onStopped(rank, health.why());
            }
        }
    }

    /** On the rank's thread, which does not return. */
    void onThrown(int rank, MpiException thrown) {
        if (thrown.errorClass() != ErrorClass.PROC_ABORTED) {
            throw new AssertionError("rank " + rank + " got " + thrown, thrown);
        }
        stop(rank, thrown.toString());
        run.turns.pass();
    }

    void onStopped(int rank, Failure why) {
        require(why.errorClass() == ErrorClass.PROC_ABORTED, () -> "rank " + rank + " has failed: " + why);
        stop(rank, why.detail());
    }

    /** Only a rank that may be voted out stops, or one whose companions are no majority without those that may. */
    private void stop(int rank, String why) {
        BitSet against = suspects();
        for (int peer = 0; peer < size; peer++) {
            if (island.get(peer) != island.get(rank) || (killed.get(peer) && !announced)) {
                against.set(peer);
            }
        }
        long companions = living().stream()
                .filter(peer -> !against.get(peer) && !leaving.get(peer) && !doomed.get(peer))
                .count();
        require(
                against.get(rank) || doomed.get(rank) || (!against.isEmpty() && companions <= against.cardinality()),
                () -> "rank " + rank + " has stopped though it has a majority: " + why);
        run.record(rank, why.contains("only a majority") ? "minority stops" : "outcast stops", -1, 0);
        kill(rank);
    }

    /** Two ranks that have each found the other dead are two jobs. */
    void requireOneJob() {
        for (int rank : living()) {
            for (int peer : living()) {
                require(
                        !(damageOf(rank).dead.get(peer) && damageOf(peer).dead.get(rank)),
                        () -> "both sides go on: ranks " + rank + " and " + peer + " hold each other for dead");
            }
        }
    }

    boolean isSplit() {
        return !island.isEmpty();
    }
}
