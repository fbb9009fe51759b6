package io.jmpi.cli.tune.system;

import io.jmpi.Blocks;
import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Mpi;
import io.jmpi.Op;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The program of a job that times collectives. Its arguments are the nanoseconds that it has, and the probes. */
public final class ProbeRank {
    private static final Pattern RESULT = Pattern.compile("timed (\\w+:\\d+) (\\d+)");
    private static final long STOP = Long.MAX_VALUE;
    /** For loading classes and opening connections, which a short job would otherwise spend all its time on. */
    private static final long GRACE_NANOS = 1_000_000_000;

    private static final int FEWEST_SAMPLES = 3;
    private static final int WARMING_PASSES = 2;

    private final Comm world;
    private final long[] samples = new long[1 << 16];
    private final double[] outgoing;
    private final double[] incoming;

    private ProbeRank(Comm world, List<Probe> probes) {
        this.world = world;
        long bytes = probes.stream()
                .mapToLong(probe -> probe.bufferBytes(world.size()))
                .max()
                .orElse(0);
        outgoing = new double[(int) (bytes / Double.BYTES)];
        incoming = new double[outgoing.length];
    }

    public static void main(String[] args) {
        List<Probe> probes = Arrays.stream(args).skip(1).map(Probe::ofWord).toList();
        Mpi.run(world -> new ProbeRank(world, probes).run(probes, Long.parseLong(args[0])));
    }

    /** The seconds of each probe, from what a job has printed. */
    public static Map<Probe, Double> results(String output) {
        Map<Probe, Double> seconds = new HashMap<>();
        for (Matcher line = RESULT.matcher(output); line.find(); ) {
            seconds.put(Probe.ofWord(line.group(1)), Long.parseLong(line.group(2)) / 1e9);
        }
        return seconds;
    }

    /** Half of the time warms the JIT on all probes, so that the first is not timed on colder code than the last. */
    private void run(List<Probe> probes, long nanos) {
        long share = nanos / 2 / probes.size();
        long start = System.nanoTime();
        for (int pass = 0; pass < WARMING_PASSES; pass++) {
            for (Probe probe : probes) {
                if (!hasPassed(start + nanos * 3 / 4)) {
                    median(call(probe), share / WARMING_PASSES, 1);
                }
            }
        }
        for (Probe probe : probes) {
            if (hasPassed(start + 2 * nanos + GRACE_NANOS)) {
                return;
            }
            long median = median(call(probe), share, FEWEST_SAMPLES);
            if (world.rank() == 0) {
                System.out.println("timed " + probe.word() + " " + median);
            }
        }
    }

    private boolean hasPassed(long deadline) {
        return world.allreduce(System.nanoTime() - deadline, Op.MAX) > 0;
    }

    /** A sample is the slowest rank's time. The allreduce that finds it keeps one call from overlapping the next. */
    private long median(Runnable call, long nanos, int fewest) {
        long start = System.nanoTime();
        int count = 0;
        while (count < samples.length) {
            long before = System.nanoTime();
            call.run();
            long after = System.nanoTime();
            long slowest = world.allreduce(count >= fewest && after - start > nanos ? STOP : after - before, Op.MAX);
            if (slowest == STOP) {
                break;
            }
            samples[count++] = slowest;
        }
        Arrays.sort(samples, 0, count);
        return samples[count / 2];
    }

    private Runnable call(Probe probe) {
        long count = probe.bytes() / Double.BYTES;
        long whole = probe.bufferBytes(world.size()) / Double.BYTES;
        Buf<double[]> out = Buf.of(outgoing).slice(0, count);
        Buf<double[]> in = Buf.of(incoming).slice(0, count);
        Buf<double[]> allOut = Buf.of(outgoing).slice(0, whole);
        Buf<double[]> allIn = Buf.of(incoming).slice(0, whole);
        return switch (probe.collective()) {
            case BARRIER -> world::barrier;
            case BCAST -> () -> world.bcast(in, 0);
            case REDUCE -> () -> world.reduce(out, in, Op.SUM, 0);
            case ALLREDUCE -> () -> world.allreduce(out, in, Op.SUM);
            case GATHER -> () -> world.gather(out, allIn, 0);
            case SCATTER -> () -> world.scatter(allOut, in, 0);
            case ALLGATHER -> () -> world.allgather(out, allIn);
            case ALLGATHERV -> {
                int[] counts = new int[world.size()];
                Arrays.fill(counts, (int) count);
                Blocks<double[]> blocks = allIn.blocks(counts);
                yield () -> world.allgatherv(out, blocks);
            }
            case ALLTOALL -> () -> world.alltoall(allOut, allIn);
            case REDUCE_SCATTER -> () -> world.reduceScatter(allOut, in, Op.SUM);
            case SCAN -> () -> world.scan(out, in, Op.SUM);
            case EXSCAN -> () -> world.exscan(out, in, Op.SUM);
            case GATHERV, SCATTERV, ALLTOALLV -> throw new IllegalArgumentException(probe.word());
        };
    }
}
