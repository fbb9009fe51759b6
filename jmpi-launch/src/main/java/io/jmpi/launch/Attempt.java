package io.jmpi.launch;

import io.jmpi.core.bootstrap.SpawnRequest;
import io.jmpi.launch.remote.StandardInput;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * One run of a job: its first {@link World} and all that are spawned, until the last has ended. Its monitor is taken before
 * a {@link Supervisor}'s, and nothing waits under it.
 */
final class Attempt {
    /** A parent may finish a moment before its child has said that they met. */
    private static final long ORPHAN_NANOS = TimeUnit.SECONDS.toNanos(10);

    final StandardInput input;
    final JobOutput output;
    final JobNames names;
    final Casualties casualties;
    final int restart;

    private final JobSpec spec;
    private final String id;

    // Guarded by this.
    private final Map<String, World> worlds = new LinkedHashMap<>();
    private final Map<String, String> failedSpawns = new HashMap<>();
    private int spawned;
    private long lastEnd;
    private @Nullable Outcome failure;
    private @Nullable Throwable crash;
    private boolean stopped;
    private boolean hasSurvivors;

    Attempt(JobSpec spec, String id, int restart, StandardInput input, JobOutput output) {
        this.spec = spec;
        this.id = id;
        this.restart = restart;
        this.input = input;
        this.output = output;
        this.names = new JobNames(id);
        this.casualties = new Casualties(this, spec.policy().survive());
    }

    /** Keeps the thread's interrupt status. The job's time limit counts from {@code started}. */
    Outcome run(long started) {
        boolean interrupted = false;
        try {
            startFirstWorld();
            for (boolean over = false; !over; ) {
                try {
                    awaitWorlds(started);
                    over = true;
                } catch (InterruptedException e) {
                    interrupted = true;
                    interrupt();
                }
            }
        } finally {
            names.close();
            casualties.close();
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
        return outcome();
    }

    /** Ends all worlds with the full grace, unless the job has failed already. */
    synchronized void stop(Outcome cause) {
        stopped = true;
        if (failure == null) {
            failure = cause;
            for (World world : worlds.values()) {
                world.supervisor.stop(cause);
            }
        }
    }

    synchronized boolean wasStopped() {
        return stopped;
    }

    void signal(RankSignal signal) {
        for (World world : worlds()) {
            world.signal(signal);
        }
    }

    /** Those that have not ended, in the order of their numbers. */
    synchronized List<World> worlds() {
        return new ArrayList<>(worlds.values());
    }

    synchronized @Nullable World world(String worldId) {
        return worlds.get(worldId);
    }

    /** Whether this attempt has started that world, which may have ended. */
    synchronized boolean hasStarted(String worldId) {
        if (!worldId.startsWith(id + ".")) {
            return worldId.equals(id);
        }
        String number = worldId.substring(id.length() + 1);
        return number.matches("[1-9][0-9]{0,8}") && Integer.parseInt(number) <= spawned;
    }

    /** Returns the new world's id, or throws {@link IllegalArgumentException} with the reason for a refusal. */
    synchronized String spawn(World parent, int rank, SpawnRequest request) {
        if (failure != null || parent.supervisor.hasFailed()) {
            throw new IllegalArgumentException("the job is ending");
        }
        HostLoads loads = new HostLoads(parent, rank, worlds(), casualties);
        JobSpec planned = new JobSpec(
                new SpawnPlan(parent.spec.ranks().get(rank), request, loads).ranks(),
                Binding.NONE,
                spec.forwarding(),
                JobSpec.NO_INPUT,
                spec.output(),
                spec.launcher(),
                null,
                spec.policy());
        spawned++;
        return start(new World(this, planned, id + "." + spawned, spawned));
    }

    synchronized @Nullable String whySpawnFailed(String worldId) {
        return failedSpawns.get(worldId);
    }

    /** To be called before the world's ranks are ended, so that the other worlds end at the same time. */
    synchronized void failed(World world, Outcome cause) {
        if (world.supervisor.isOnProbation()) {
            failedSpawns.putIfAbsent(world.id, String.valueOf(cause.failure()));
        } else if (failure == null) {
            Outcome named = new Outcome(cause.exitCode(), world.prefix() + cause.failure(), cause.deadlock());
            failure = named;
            for (World other : worlds.values()) {
                other.supervisor.fail(named);
            }
        }
    }

    /** To be called when the world's ranks have exited. Those that did so before any death have survived none. */
    synchronized void countSurvivors(World world) {
        hasSurvivors |= casualties.firstDeath() != null && world.supervisor.hasSurvivors();
    }

    /** What the world's thread has thrown is thrown again on the job's. */
    synchronized void ended(World world, @Nullable Throwable thrown) {
        if (thrown != null) {
            crash = thrown;
            stop(new Outcome(1, thrown.toString()));
        }
        worlds.remove(world.id);
        lastEnd = System.nanoTime();
        notifyAll();
    }

    private synchronized void startFirstWorld() {
        if (failure == null) {
            start(new World(this, spec, id, 0));
        }
    }

    private synchronized String start(World world) {
        world.thread.start();
        worlds.put(world.id, world);
        return world.id;
    }

    private synchronized void awaitWorlds(long started) throws InterruptedException {
        while (!worlds.isEmpty()) {
            TimeUnit.NANOSECONDS.timedWait(this, Math.min(enforceTimeout(started), endOrphans()));
        }
    }

    /** Returns the time until it is due. A slow reader of the last output does not count. */
    private long enforceTimeout(long started) {
        Duration timeout = spec.timeout();
        if (timeout == null || failure != null) {
            return Long.MAX_VALUE;
        }
        long left = started + timeout.toNanos() - System.nanoTime();
        if (left <= 0 && hasRunningWorld()) {
            stop(Outcome.timedOut(timeout));
        }
        return left > 0 ? left : Long.MAX_VALUE;
    }

    /** Spawned ranks that no parent is left to meet must not keep the job alive. Returns the time until it is due. */
    private long endOrphans() {
        for (World world : worlds.values()) {
            if (!world.supervisor.isOnProbation()) {
                return Long.MAX_VALUE;
            }
        }
        long left = lastEnd + ORPHAN_NANOS - System.nanoTime();
        if (left > 0) {
            return left;
        }
        for (World world : worlds.values()) {
            world.supervisor.failed("its parent has ended");
        }
        return Long.MAX_VALUE;
    }

    /** The first interrupt becomes the outcome, and must not cut the cleaning short. A later one may. */
    private synchronized void interrupt() {
        if (failure != null || !hasRunningWorld()) {
            for (World world : worlds.values()) {
                world.thread.interrupt();
            }
        }
        stop(Outcome.STOPPED);
    }

    private boolean hasRunningWorld() {
        for (World world : worlds.values()) {
            if (!world.supervisor.allExited()) {
                return true;
            }
        }
        return false;
    }

    private Outcome outcome() {
        Outcome firstDeath = casualties.firstDeath();
        synchronized (this) {
            if (crash instanceof Error error) {
                throw error;
            } else if (crash instanceof RuntimeException exception) {
                throw exception;
            } else if (failure != null) {
                return failure;
            }
            return hasSurvivors || firstDeath == null
                    ? Outcome.SUCCESS
                    : new Outcome(firstDeath.exitCode(), "no rank has survived");
        }
    }
}
