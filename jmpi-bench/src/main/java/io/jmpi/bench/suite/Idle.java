package io.jmpi.bench.suite;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Op;
import io.jmpi.bench.result.Measurement;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** The processor time that a rank uses while it is blocked in a receive, in all the threads of its process. */
final class Idle {
    private static final int SAMPLES = 5;
    private static final int POINTS_PER_SAMPLE = 5;
    private static final Path OWN_THREAD = Path.of("/proc/thread-self");

    private Idle() {}

    static Definition definition() {
        return new Definition(
                "idle",
                "processor time of the busiest blocked rank, in each second",
                Sweep.only(0),
                "",
                List.of(Idle::measure));
    }

    /** Rank 0 keeps the others waiting. There is no result where the system does not tell each thread's time. */
    private static List<Measurement> measure(Point point, Sampler sampler) {
        Comm world = point.world;
        if (!world.allreduce(Files.isReadable(OWN_THREAD.resolve("schedstat")), Op.LAND)) {
            return List.of();
        }
        Duration period = Duration.ofNanos(POINTS_PER_SAMPLE * sampler.pointNanos);
        long[] nanosPerSecond = new long[SAMPLES];
        if (point.rank == 0) {
            pause(period.multipliedBy(SAMPLES + 2));
            for (int peer = 1; peer < point.ranks; peer++) {
                world.send(new int[0], peer, 0);
            }
        } else {
            CompletableFuture<long[]> samples = CompletableFuture.supplyAsync(
                    () -> sample(period), task -> Thread.ofPlatform().start(task));
            world.recv(new int[0], 0, 0);
            nanosPerSecond = samples.join();
        }
        world.allreduce(Buf.of(nanosPerSecond), Op.MAX);
        Arrays.sort(nanosPerSecond);
        double median = nanosPerSecond[SAMPLES / 2] / 1e3;
        double spread = (nanosPerSecond[3 * SAMPLES / 4] - nanosPerSecond[SAMPLES / 4]) / 1e3;
        double most = nanosPerSecond[SAMPLES - 1] / 1e3;
        return List.of(new Measurement(
                point.benchmark, "", "", point.ranks, 0, SAMPLES, median, spread, most, median, "us", null));
    }

    /** The first period is not counted: in it the waiter spins, and the JIT finishes. */
    private static long[] sample(Duration period) {
        pause(period);
        long[] nanosPerSecond = new long[SAMPLES];
        Map<Path, Long> before = nanosOfOtherThreads();
        long start = System.nanoTime();
        for (int i = 0; i < SAMPLES; i++) {
            pause(period);
            Map<Path, Long> after = nanosOfOtherThreads();
            long end = System.nanoTime();
            long used = 0;
            for (Map.Entry<Path, Long> thread : after.entrySet()) {
                used += thread.getValue() - before.getOrDefault(thread.getKey(), 0L);
            }
            nanosPerSecond[i] = Math.round(1e9 * (double) used / (double) (end - start));
            before = after;
            start = end;
        }
        return nanosPerSecond;
    }

    /** The JDK's own figure for a process counts in steps of 10 ms, which is more than an idle rank uses in a second. */
    private static Map<Path, Long> nanosOfOtherThreads() {
        Map<Path, Long> nanos = new HashMap<>();
        try (DirectoryStream<Path> threads = Files.newDirectoryStream(Path.of("/proc/self/task"))) {
            for (Path thread : threads) {
                try {
                    String times = Files.readString(thread.resolve("schedstat"));
                    nanos.put(thread.getFileName(), Long.valueOf(times.substring(0, times.indexOf(' '))));
                } catch (IOException ended) {
                    // The thread has just ended.
                }
            }
            nanos.remove(Files.readSymbolicLink(OWN_THREAD).getFileName());
            return nanos;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static void pause(Duration time) {
        try {
            Thread.sleep(time);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException("the benchmark was interrupted", e);
        }
    }
}
