package io.jmpi.tests.simulation;

import io.jmpi.core.protocol.Damage;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;

/** What befalls a job that survives: deaths, failed links and splits, and who hears of them when. */
final class Fate implements Faults {
    private final Run run;
    private final Cluster cluster;
    private final int size;

    /** Whether a death is certain on other hosts too, as under a launcher. If not, those need a vote. */
    final boolean announced;

    /** The ranks that another of their host has told that they are given up. */
    private final BitSet excluded = new BitSet();

    final BitSet killed = new BitSet();

    /** The ranks that are about to die, and of which some frames are lost already. */
    final BitSet doomed = new BitSet();

    /** The ranks that have begun to leave. */
    final BitSet leaving = new BitSet();

    /** The ends of a failed link. */
    final BitSet severed = new BitSet();

    /** One side of a split. */
    final BitSet island = new BitSet();

    // By rank: the peers that its frames no longer reach, and those of whose loss it has been or will be told.
    private final BitSet[] unreached;
    private final BitSet[] told;

    /** By rank, if it is killed. */
    final long[] killedAt;

    private final List<Blow> blows = new ArrayList<>();

    private boolean strikesTransfer;

    /** It falls after so many events, or at a silence. */
    private record Blow(int time, Runnable action) {}

    Fate(Stage stage) {
        run = stage.run;
        cluster = stage.cluster;
        size = cluster.size;
        announced = run.chance(65);
        killedAt = new long[size];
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

    /** The first rank whose buffer a peer begins to read. */
    void planDeathInTransfer() {
        strikesTransfer = true;
    }

    @Override
    public void onPull(int source) {
        if (strikesTransfer && mayDie(source) && !killed.get(source)) {
            strikesTransfer = false;
            after(0, () -> kill(source));
        }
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
                side.stream()
                        .forEach(rank -> IntStream.range(0, size)
                                .filter(peer -> !side.get(peer))
                                .forEach(peer -> cut(rank, peer)));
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
        IntStream.range(0, size)
                .filter(peer -> peer != rank && run.chance(percent))
                .forEach(unreached[rank]::set);
        after(run.below(run.oneOf(10, 300)), () -> kill(rank));
    }

    void kill(int victim) {
        if (killed.get(victim)) {
            return;
        }
        run.damaged = true;
        run.record(victim, "killed", -1, 0);
        killed.set(victim);
        killedAt[victim] = run.turns.clock();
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
    @Override
    public boolean loses(int from, int to) {
        return unreached[from].get(to) || (damageOf(from).lost.get(to) && !cluster.shareHost(from, to));
    }

    @Override
    public boolean isExcluded(int rank) {
        return excluded.get(rank);
    }

    @Override
    public void exclude(int rank, int peer) {
        if (cluster.shareHost(rank, peer)) {
            excluded.set(peer);
        }
    }

    Damage damageOf(int rank) {
        return cluster.ranks.get(rank).floors.engine.protocol.damage;
    }

    List<Integer> living() {
        return IntStream.range(0, size)
                .filter(rank -> !killed.get(rank))
                .boxed()
                .toList();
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
                }
            }
            if (excluded.get(rank) && !told[rank].get(rank)) {
                tell(rank, rank, true);
            }
        }
    }
}
