package io.jmpi.bench.suite;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Op;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Warms kernels up and times them. All ranks call it together, and decide from the same reduced figures, so they take
 * the same turns and end with the same samples.
 */
final class Sampler {
    private static final int LEAST_SAMPLES = 5;

    /** For a point that has overrun its time {@link #OVERRUN} times. */
    private static final int LEAST_SLOW_SAMPLES = 3;

    private static final int OVERRUN = 4;

    /** The JIT reports a compilation only at its end, and a large one takes about so long. */
    private static final long SETTLED_NANOS = 200_000_000;

    /** Less is the odd small method, which never quite stops. */
    private static final long NOTABLE_COMPILATION_MILLIS = 3;

    /** The caps on warming up, in times of a point: for the job's first point, a benchmark's first, and any other. */
    private static final int JOB_WARM_UP = 30;

    private static final int BENCHMARK_WARM_UP = 10;
    private static final int POINT_WARM_UP = 3;

    final long pointNanos;

    private final Comm world;
    private final @Nullable CacheFlusher flusher;
    private final @Nullable CompilationMXBean jit = ManagementFactory.getCompilationMXBean();
    private final long origin = System.nanoTime();
    private final long[] figures = new long[3];
    private final Buf<long[]> figuresBuf = Buf.of(figures);
    private long compilationMillis;
    private String warmKernel = "";

    /** Rank 0's clock at the end of the last sample. */
    private long now;

    /** When a rank last saw its JIT at work. */
    private long compiledAt;

    Sampler(Comm world, Selection selection) {
        this.world = world;
        pointNanos = selection.millisPerPoint() * 1_000_000L;
        flusher = selection.flushCache() ? new CacheFlusher() : null;
    }

    Timing measure(Point point, Kernel kernel) {
        Timing timing = new Timing(kernel);
        measure(List.of(point), List.of(timing));
        return timing;
    }

    /** Samples several kernels in turn, each on its point's buffers, so that a change in the host's speed hits all. */
    void measure(List<Point> points, List<Timing> timings) {
        warmUp(points, timings);
        timings.forEach(Timing::clear);
        long start = now;
        while (true) {
            if (round(points, timings)) {
                start = now;
            }
            long samples = Long.MAX_VALUE;
            for (Timing timing : timings) {
                samples = Math.min(samples, timing.samples());
            }
            long spent = now - start;
            if (spent >= pointNanos
                    && samples >= (spent >= OVERRUN * pointNanos ? LEAST_SLOW_SAMPLES : LEAST_SAMPLES)) {
                return;
            }
        }
    }

    void warmUp(Point point, Kernel kernel) {
        warmUp(List.of(point), List.of(new Timing(kernel)));
    }

    /** A new size may take a new path through the library, so every point is warmed until the JIT is quiet. */
    private void warmUp(List<Point> points, List<Timing> timings) {
        String kernel = points.getFirst().benchmark + " " + points.getFirst().memory;
        boolean fresh = !kernel.equals(warmKernel);
        long cap = pointNanos * (warmKernel.isEmpty() ? JOB_WARM_UP : fresh ? BENCHMARK_WARM_UP : POINT_WARM_UP);
        warmKernel = kernel;
        agree(0);
        long start = now;
        compiledAt = fresh ? start : start - SETTLED_NANOS + pointNanos / 4;
        do {
            round(points, timings);
        } while (now - compiledAt < SETTLED_NANOS && now - start < cap);
    }

    /** Takes one sample of each kernel, and tells whether a batch grew. */
    private boolean round(List<Point> points, List<Timing> timings) {
        boolean grew = false;
        for (int i = 0; i < timings.size(); i++) {
            Timing timing = timings.get(i);
            long nanos = sample(points.get(i), timing);
            // In a batch only the first operation would find the cache cold.
            boolean alone = flusher != null && timing.kernel.leastNanos() == Kernel.SHORT_SAMPLE_NANOS;
            if (!alone && timing.lengthenedAfter(nanos)) {
                grew = true;
            } else {
                timing.record(nanos);
            }
        }
        return grew;
    }

    private long sample(Point point, Timing timing) {
        if (point.validated) {
            point.reset();
        }
        if (flusher != null) {
            flusher.flush();
        }
        // A rank that fell asleep in the first barrier leaves it late. All are awake for the second.
        world.barrier();
        world.barrier();
        long slowest = agree(timing.kernel.loop().time(timing.repeats()));
        if (point.validated) {
            point.check(timing.repeats());
        }
        return slowest;
    }

    /** Shares the clock and the JIT's state, and returns the longest of the ranks' times. */
    private long agree(long nanos) {
        figures[0] = nanos;
        figures[1] = world.rank() == 0 ? System.nanoTime() - origin : 0;
        figures[2] = hasCompiled() ? 1 : 0;
        world.allreduce(figuresBuf, Op.MAX);
        now = figures[1];
        if (figures[2] != 0) {
            compiledAt = now;
        }
        return figures[0];
    }

    private boolean hasCompiled() {
        if (jit == null || !jit.isCompilationTimeMonitoringSupported()) {
            return false;
        }
        long before = compilationMillis;
        compilationMillis = jit.getTotalCompilationTime();
        return compilationMillis - before >= NOTABLE_COMPILATION_MILLIS;
    }
}
