package io.jmpi.tests.simulation;

import io.jmpi.core.operation.BoardWait;
import io.jmpi.core.progress.Engine;
import io.jmpi.core.progress.Scheduler;
import io.jmpi.core.shm.Host;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Gives one rank's engine the simulation's clock and threads. */
final class SeededScheduler extends Scheduler {
    private static final long POLLER_NAP_NANOS = 100_000;

    private final Run run;
    private final Turns turns;
    private final int rank;
    private final boolean dedicated;
    private final Map<Thread, Turns.Player> helpers = new HashMap<>();
    private @Nullable Thread poller;

    SeededScheduler(Run run, Host host, int rank, boolean dedicated) {
        super(host);
        this.run = run;
        this.rank = rank;
        this.dedicated = dedicated;
        turns = run.turns;
    }

    @Override
    public boolean isCrowded() {
        return run.chance(30);
    }

    @Override
    public long nanoTime() {
        turns.perhapsPreempt();
        return turns.nanoTime();
    }

    /** A dedicated poller never stops, so its yield counts as a nap. Or else no job would ever be silent. */
    @Override
    public void yieldCore() {
        if (Thread.currentThread().equals(poller)) {
            turns.await(() -> false, POLLER_NAP_NANOS);
        } else {
            turns.pass();
        }
    }

    @Override
    public void park(Object blocker, long nanos) {
        if (nanos == Engine.FOREVER) {
            run.record(rank, "sleep", -1, 0);
        }
        if (blocker instanceof BoardWait) {
            run.reached.add(isInRepeat() ? "sleep in a repeat on a board" : "sleep on a board");
        }
        if (run.calm || !run.chance(3)) {
            turns.park(nanos);
        }
    }

    private static boolean isInRepeat() {
        return StackWalker.getInstance()
                .walk(frames -> frames.anyMatch(frame -> frame.getClassName().endsWith(".BoardCollectives")
                        && frame.getMethodName().equals("repeat")));
    }

    @Override
    public void unpark(Thread thread) {
        run.record(rank, "unpark", -1, 0);
        if (run.mutation != Mutation.LOSE_UNPARK) {
            turns.unpark(thread);
        }
    }

    /** The helper's code runs on one of the simulation's threads. */
    @Override
    public void start(Thread helper) {
        Runnable body = helper;
        helpers.put(helper, turns.start(rank, () -> {
            if (dedicated) {
                poller = Thread.currentThread();
            }
            body.run();
        }));
    }

    @Override
    public void join(Thread helper) {
        Turns.Player player = Objects.requireNonNull(helpers.get(helper));
        run.record(rank, "helper stopped", -1, 0);
        turns.await(() -> player.ended, Engine.FOREVER);
    }
}
