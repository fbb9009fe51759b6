package io.jmpi.bench;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Op;
import io.jmpi.Request;
import java.util.Arrays;
import java.util.function.Supplier;

/**
 * Times start, computation and wait in one scenario. All ranks call each method together, and get the same answer.
 *
 * <p>The arrival order comes from a head start that each rank counts on its own clock, from a barrier. The early side
 * starts the operation at once, and the late side when the head start is over. The early side's stopwatch stands still
 * in between, so waiting for the late side is not counted as transfer, beyond the barrier's own skew.
 */
final class Trials {
    /** Long against a barrier's skew and the flight of a first message. */
    private static final long LEAST_HEAD_START_NANOS = 150_000;

    /** The runs behind a median add up to about so much, within the limits on their number. */
    private static final double MEDIAN_NANOS = 8e6;

    private static final int LEAST_RUNS = 7;
    private static final int MOST_RUNS = 31;
    private static final int WARM_UP_STEPS = 5_000;

    /** Which ranks compute between start and wait. The others wait at once. */
    enum Computing {
        TIMED_RANK,
        ALL_RANKS
    }

    /**
     * The timed rank's medians.
     *
     * @param totalNanos of start, computation and wait
     */
    record Timing(double totalNanos, double waitNanos) {}

    record Comparison(Timing bare, Timing withComputation) {}

    private record Run(long startNanos, long computeNanos, long waitNanos) {
        long totalNanos() {
            return startNanos + computeNanos + waitNanos;
        }
    }

    private final Comm world;
    private final Supplier<Request> operation;
    private final Computation computation;
    private final boolean timed;
    private final boolean early;
    private long headStartNanos;
    private double slowestTransferNanos;
    private int runs = LEAST_RUNS;

    Trials(Comm world, Scenario scenario, Computation computation) {
        this(world, onNewArrays(world, scenario), scenario.timedRankFirst(), computation);
    }

    Trials(Comm world, Supplier<Request> operation, boolean timedRankFirst, Computation computation) {
        this.world = world;
        this.operation = operation;
        this.computation = computation;
        timed = world.rank() == Operation.TIMED_RANK;
        early = timed == timedRankFirst;
    }

    private static Supplier<Request> onNewArrays(Comm world, Scenario scenario) {
        Operation operation = scenario.operation();
        double[] data = new double[Math.multiplyExact(scenario.bytes() / Double.BYTES, operation.blocks(world))];
        Arrays.fill(data, 1);
        Buf<double[]> outgoing = Buf.of(data);
        Buf<double[]> incoming = Buf.of(new double[data.length]);
        return () -> operation.start(world, outgoing, incoming);
    }

    /** Runs for about so long, with and without computation, to give the JIT the paths of both. */
    void warmUp(long nanos) {
        long start = System.nanoTime();
        do {
            run(0);
            run(timed ? WARM_UP_STEPS : 0);
        } while (world.allreduce(System.nanoTime() - start, Op.MAX) < nanos);
    }

    /** Fits the head start and the number of runs to the operation, and calibrates the computation. */
    void prepare() {
        headStartNanos = LEAST_HEAD_START_NANOS;
        double[] starts = new double[LEAST_RUNS];
        double[] totals = new double[LEAST_RUNS];
        for (int i = 0; i < LEAST_RUNS; i++) {
            Run run = run(0);
            starts[i] = early ? (double) run.startNanos() : 0;
            totals[i] = (double) run.totalNanos();
        }
        headStartNanos += Math.round(2 * world.allreduce(Median.of(starts), Op.MAX));
        slowestTransferNanos = world.allreduce(Median.of(totals), Op.MAX);
        runs = Math.clamp(Math.round(MEDIAN_NANOS / (headStartNanos + slowestTransferNanos)), LEAST_RUNS, MOST_RUNS);
        computation.calibrate();
    }

    /** How many runs stand behind each median. */
    int runs() {
        return runs;
    }

    /** Start plus wait on the rank where they take longest, as {@link #prepare} found it. */
    double slowestTransferNanos() {
        return slowestTransferNanos;
    }

    /**
     * Times the operation without and with computation. The two take turns, because a host's speed can change
     * severalfold within a second.
     *
     * @param computeNanos how long the computation takes when nothing disturbs it
     */
    Comparison compare(double computeNanos, Computing computing) {
        long steps = timed || computing == Computing.ALL_RANKS ? computation.stepsFor(computeNanos) : 0;
        Run[] bare = new Run[runs];
        Run[] loaded = new Run[runs];
        for (int i = 0; i < runs; i++) {
            bare[i] = settledRun(0);
            loaded[i] = settledRun(steps);
        }
        return new Comparison(medians(bare), medians(loaded));
    }

    /** The first run moves the buffers into the caches of whoever copies them now. */
    private Run settledRun(long steps) {
        run(steps);
        return run(steps);
    }

    private Timing medians(Run[] all) {
        double[] totals = new double[all.length];
        double[] waits = new double[all.length];
        for (int i = 0; i < all.length; i++) {
            totals[i] = (double) all[i].totalNanos();
            waits[i] = (double) all[i].waitNanos();
        }
        double[] medians = {Median.of(totals), Median.of(waits)};
        world.bcast(medians, Operation.TIMED_RANK);
        return new Timing(medians[0], medians[1]);
    }

    private Run run(long steps) {
        // A rank that fell asleep in the first barrier leaves it late. All are awake for the second.
        world.barrier();
        world.barrier();
        long lateArrival = System.nanoTime() + headStartNanos;
        long beforeStart = early ? System.nanoTime() : idleUntil(lateArrival);
        Request request = operation.get();
        long afterStart = System.nanoTime();
        long beforeComputation = afterStart;
        if (early && afterStart - lateArrival < 0) {
            idleUntil(lateArrival);
            // Not the present time: a helper thread that took this core meanwhile was already transferring.
            beforeComputation = lateArrival;
        }
        computation.run(steps);
        long beforeWait = System.nanoTime();
        request.await();
        long end = System.nanoTime();
        return new Run(afterStart - beforeStart, beforeWait - beforeComputation, end - beforeWait);
    }

    /** Returns the time at which it ends. */
    private static long idleUntil(long deadline) {
        long now;
        do {
            now = System.nanoTime();
        } while (now - deadline < 0);
        return now;
    }
}
