package io.jmpi.launch;

import io.jmpi.launch.Accusations.Standing;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Makes the deaths in any world of an attempt known: to the ranks of all worlds, and to the user. */
final class Casualties implements Accusations.Ranks, AutoCloseable {
    private final Attempt attempt;
    private final Set<RankId> announced = ConcurrentHashMap.newKeySet();
    private final Set<String> lostHosts = ConcurrentHashMap.newKeySet();
    private volatile boolean surviving;

    // Guarded by this, under which no other lock is taken.
    private @Nullable Outcome firstDeath;
    private @Nullable Accusations accusations;
    private @Nullable ExecutorService printer;
    private boolean closed;

    Casualties(Attempt attempt, boolean surviving) {
        this.attempt = attempt;
        this.surviving = surviving;
    }

    void survive() {
        surviving = true;
        for (World world : attempt.worlds()) {
            world.prepareForLosses();
        }
    }

    boolean isSurviving() {
        return surviving;
    }

    void markLost(String host) {
        lostHosts.add(host);
    }

    boolean isLost(String host) {
        return lostHosts.contains(host);
    }

    synchronized void report(RankId rank, Outcome death) {
        if (firstDeath == null) {
            firstDeath = death;
        }
        print(rank.describe() + " died: " + death.failure());
    }

    synchronized @Nullable Outcome firstDeath() {
        return firstDeath;
    }

    synchronized Accusations accusations() {
        if (accusations == null) {
            accusations = new Accusations(this);
        }
        return accusations;
    }

    @Override
    public Standing standingOf(RankId rank) {
        World world = attempt.world(rank.worldId());
        if (world != null) {
            return world.supervisor.standingOf(rank.rank());
        }
        return attempt.hasStarted(rank.worldId()) && rank.rank() >= 0 && rank.rank() < JobSpec.MAX_RANKS
                ? Standing.FINISHED
                : Standing.GONE;
    }

    @Override
    public BooleanSupplier pingHostOf(RankId rank) {
        World world = attempt.world(rank.worldId());
        return world == null ? () -> true : world.ping(rank.rank());
    }

    /** Once for each rank. It never blocks. */
    @Override
    public void announce(RankId rank) {
        if (announced.add(rank)) {
            for (World world : attempt.worlds()) {
                world.deaths.add(rank.worldId(), rank.rank());
            }
        }
    }

    @Override
    public void remove(RankId rank, String reason) {
        World world = attempt.world(rank.worldId());
        if (world != null && world.supervisor.condemn(rank.rank())) {
            print("killing " + rank.describe() + ", because " + reason);
            world.kill(rank.rank());
        } else if (standingOf(rank) == Standing.FINISHED) {
            announce(rank);
        }
    }

    /** Returns when all lines are printed. */
    @Override
    public void close() {
        ExecutorService used;
        synchronized (this) {
            closed = true;
            used = printer;
        }
        if (used != null) {
            used.close();
        }
    }

    /** On a thread of its own, since a slow reader of the output must not hold up the news. */
    private synchronized void print(String line) {
        if (closed) {
            return;
        }
        if (printer == null) {
            printer = Executors.newSingleThreadExecutor(
                    Thread.ofPlatform().daemon().name("jmpiexec-deaths").factory());
        }
        printer.execute(() -> attempt.output.report("jmpiexec: " + line + "\n"));
    }
}
