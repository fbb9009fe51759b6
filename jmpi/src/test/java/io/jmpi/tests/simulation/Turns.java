package io.jmpi.tests.simulation;

import static io.jmpi.tests.simulation.Run.require;

import io.jmpi.core.progress.Engine;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Threads of which exactly one runs, and their clock. At each call here the seed chooses who goes on. The thread that made
 * this is the director: it runs only between calls of {@link #play}, and is never interrupted by another.
 */
final class Turns {
    private static final int MOST_TURNS = 1_000_000;

    /** How often a thread's timer may end its nap while nothing happens, before it has to wait for the others to stop. */
    private static final int EAGER_NAPS = 2;

    /** The fabric's helper polls only after a whole nap in which nobody else has. */
    private static final int CALM_NAPS = 3;

    private final Run run;
    private final List<Player> players = new ArrayList<>();
    private final List<Player> candidates = new ArrayList<>();
    private final Player director = new Player(-1, 0, Thread.currentThread());
    private final int preemptionPercent;
    private final boolean platformThreads;

    /** Handing the turn on through this field orders all the simulation's other memory. */
    private volatile Player current = director;

    private BooleanSupplier interruption = () -> false;
    private @Nullable Throwable fault;
    private boolean unwinding;
    private long clock;
    private int turns;

    /** One thread. It can run when it is {@code ready}, or at its {@code deadline}. */
    static final class Player {
        final int rank;
        boolean ended;
        private final int speed;
        private Thread thread;
        private BooleanSupplier ready = () -> true;
        private long deadline = Engine.FOREVER;
        private boolean frozen;
        private boolean permit;

        // Its naps since an event, while others ran and in the calm.
        private int napsSince;
        private int naps;
        private int calmNaps;

        private Player(int rank, int speed, Thread thread) {
            this.rank = rank;
            this.speed = speed;
            this.thread = thread;
        }
    }

    /** Ends a thread that is still there when the simulation is over. */
    private static final class Unwinding extends Error {
        private static final long serialVersionUID = 1;

        Unwinding() {
            super("the simulation is over", null, false, false);
        }
    }

    Turns(Run run) {
        this.run = run;
        preemptionPercent = run.oneOf(0, 3, 10, 30);
        platformThreads = run.chance(10); // the engine waits longer on them, but handing over takes many times as long
    }

    Player start(int rank, Runnable body) {
        Player player = new Player(rank, run.oneOf(1, 3, 3, 8), director.thread);
        Thread.Builder builder = platformThreads ? Thread.ofPlatform().daemon() : Thread.ofVirtual();
        run.reached.add(platformThreads ? "platform threads" : "virtual threads");
        player.thread = builder.unstarted(() -> {
            try {
                awaitTurn(player);
                body.run();
            } catch (Throwable e) {
                fault = fault == null && !unwinding ? e : fault;
            }
            player.ended = true;
            handTo(next());
        });
        players.add(player);
        player.thread.start();
        return player;
    }

    /** Runs the threads until the condition holds, or nothing more can happen. Throws what one of them has thrown. */
    void play(BooleanSupplier until) {
        interruption = until;
        handTo(next());
        awaitTurn(director);
        require(turns < MOST_TURNS, () -> "the job is still busy after " + MOST_TURNS + " turns");
        if (fault instanceof Error error) {
            throw error;
        } else if (fault != null) {
            throw new AssertionError(String.valueOf(fault), fault);
        }
    }

    /** The rank's threads stop where they are. */
    void freeze(int rank) {
        players.forEach(player -> player.frozen |= player.rank == rank);
    }

    /** Ends all threads, one after another. */
    void unwind() {
        unwinding = true;
        for (Player player : players) {
            if (!player.ended) {
                handTo(player);
                awaitTurn(director);
            }
        }
    }

    long clock() {
        return clock;
    }

    /** Lets a long silence go by. */
    void skip(long nanos) {
        clock += nanos;
    }

    /** Time passes whenever somebody looks, in steps on both sides of the engine's thresholds. */
    long nanoTime() {
        clock += run.oneOf(200, 1_000, 8_000, 300_000, 1_500_000);
        return clock;
    }

    /** Another thread may run, as the system may arrange at any moment. */
    void perhapsPreempt() {
        if (unwinding || (!run.calm && run.chance(preemptionPercent))) {
            pass();
        }
    }

    void pass() {
        await(() -> true, Engine.FOREVER);
    }

    /** The condition must have no effect, since it is tested at every turn. */
    void await(BooleanSupplier condition, long nanos) {
        Player self = current;
        if (self.equals(director)) {
            require(condition.getAsBoolean(), () -> "the director had to wait");
            return;
        }
        self.ready = condition;
        self.deadline = nanos == Engine.FOREVER ? nanos : clock + nanos;
        if (!unwinding) {
            handTo(next());
        }
        awaitTurn(self);
    }

    void park(long nanos) {
        Player self = current;
        await(() -> self.permit, nanos);
        self.permit = false;
    }

    void unpark(Thread thread) {
        players.forEach(player -> player.permit |= player.thread.equals(thread));
    }

    private void handTo(Player next) {
        if (!next.equals(current)) {
            current = next;
            LockSupport.unpark(next.thread);
        }
    }

    private void awaitTurn(Player self) {
        while (!self.equals(current)) {
            LockSupport.park(this);
        }
        if (unwinding && !self.equals(director)) {
            throw new Unwinding();
        }
    }

    private Player next() {
        if (unwinding || fault != null || ++turns >= MOST_TURNS || interruption.getAsBoolean()) {
            return director;
        }
        candidates.clear();
        int total = 0;
        for (Player player : players) {
            if (!player.ended && !player.frozen && (player.ready.getAsBoolean() || mayEndNap(player))) {
                candidates.add(player);
                total += player.speed;
            }
        }
        int left = total == 0 ? 0 : run.below(total);
        for (Player player : candidates) {
            left -= player.speed;
            if (left < 0) {
                player.naps += player.deadline <= clock ? 1 : 0;
                return player;
            }
        }
        return nextNapper();
    }

    private boolean mayEndNap(Player player) {
        if (player.napsSince != run.now()) {
            player.napsSince = run.now();
            player.naps = 0;
            player.calmNaps = 0;
        }
        return player.deadline <= clock && player.naps < EAGER_NAPS && !run.calm;
    }

    /** Only timers are left. Once each has had its turns with nothing held back, and nothing came of them, it is silent. */
    private Player nextNapper() {
        Player first = director;
        for (Player player : players) {
            if (!player.ended && !player.frozen && player.calmNaps < CALM_NAPS && player.deadline < first.deadline) {
                first = player;
            }
        }
        run.calm = true;
        if (!first.equals(director)) {
            first.calmNaps++;
            clock = Math.max(clock, first.deadline);
        }
        return first;
    }
}
