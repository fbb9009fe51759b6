package io.jmpi.tests.simulation;

import static io.jmpi.tests.simulation.Run.require;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.core.progress.Health;
import io.jmpi.spi.Failure;
import java.util.BitSet;
import java.util.concurrent.TimeUnit;

/** Tells from what {@link Fate} has really done which ranks may be given up, may stop, and may go on. */
final class Judge {
    /** A rank whose transfer has failed with its peer must wait so long for the news of that death. */
    private static final long NEWS_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final Run run;
    private final Cluster cluster;
    private final Fate fate;

    Judge(Stage stage, Fate fate) {
        run = stage.run;
        cluster = stage.cluster;
        this.fate = fate;
    }

    /** Whether another rank may rightly give it up. */
    boolean isInTrouble(int rank) {
        return fate.killed.get(rank) || !fate.island.isEmpty() || suspects().get(rank);
    }

    /** The ends of failed links and transfers, which may be voted out. */
    private BitSet suspects() {
        BitSet all = (BitSet) fate.severed.clone();
        BitSet dead = new BitSet();
        for (Run.Event event : run.trace) {
            if (event.what().equals("killed")) {
                dead.set(event.rank());
            } else if (event.what().equals("pull failed") && !dead.get(event.peer())) {
                all.set(event.peer());
                all.set(event.rank());
            } else if (event.what().equals("pull failed")
                    && run.turns.clock() - fate.killedAt[event.peer()] > NEWS_NANOS) {
                all.set(event.peer());
            }
        }
        return all;
    }

    /** The process of a rank that has failed ends. */
    void buryStopped() {
        for (int rank : fate.living()) {
            Health health = cluster.ranks.get(rank).floors.engine.health;
            if (!fate.leaving.get(rank) && !health.isSound()) {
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
        for (int peer = 0; peer < cluster.size; peer++) {
            if (fate.island.get(peer) != fate.island.get(rank) || (fate.killed.get(peer) && !fate.announced)) {
                against.set(peer);
            }
        }
        long companions = fate.living().stream()
                .filter(peer -> !against.get(peer) && !fate.leaving.get(peer) && !fate.doomed.get(peer))
                .count();
        require(
                against.get(rank)
                        || fate.doomed.get(rank)
                        || (!against.isEmpty() && companions <= against.cardinality()),
                () -> "rank " + rank + " has stopped though it has a majority: " + why);
        run.record(rank, why.contains("only a majority") ? "minority stops" : "outcast stops", -1, 0);
        fate.kill(rank);
    }

    /** Two ranks that have each found the other dead are two jobs. */
    void requireOneJob() {
        for (int rank : fate.living()) {
            for (int peer : fate.living()) {
                require(
                        !(fate.damageOf(rank).dead.get(peer)
                                && fate.damageOf(peer).dead.get(rank)),
                        () -> "both sides go on: ranks " + rank + " and " + peer + " hold each other for dead");
            }
        }
    }
}
