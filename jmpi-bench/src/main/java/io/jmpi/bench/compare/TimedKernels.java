package io.jmpi.bench.compare;

import io.jmpi.Buf;
import io.jmpi.Comm;
import java.io.PrintStream;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.IntConsumer;

/** The buffers of the warm rows, and how they are timed. timed.h has the same method: change both or neither. */
abstract class TimedKernels {
    static final int BATCHES = 9;
    static final int MAX_BYTES = 4 << 20;

    final Comm world;
    final int rank;
    final double[] outgoing = new double[MAX_BYTES / 8];
    final double[] incoming = new double[MAX_BYTES / 8];
    final Buf<double[]> out = Buf.of(outgoing);
    final Buf<double[]> in = Buf.of(incoming);

    /** Counts a kernel's calls, and is what each of them sends. */
    int tick = 1;

    private final List<String> rows;
    private final double warmSeconds;
    private final PrintStream figures;

    TimedKernels(Comm world, List<String> rows, double warmSeconds, PrintStream figures) {
        this.world = world;
        this.rows = rows;
        this.warmSeconds = warmSeconds;
        this.figures = figures;
        rank = world.rank();
        Arrays.setAll(outgoing, i -> i);
    }

    /** As in an application, every cache line is written before it is sent and read once it has arrived. */
    final void produce(double[] data, int n) {
        for (int i = 0; i < n; i += 8) {
            data[i] = tick;
        }
    }

    final void consume(int n, double expected) {
        consume(incoming, 0, n, expected);
    }

    static void consume(double[] data, int from, int n, double expected) {
        for (int i = from; i < from + n; i += 8) {
            require(data[i] == expected);
        }
    }

    static void require(boolean right) {
        if (!right) {
            throw new IllegalStateException("wrong data");
        }
    }

    /** Each rank's part of so many elements, in whole cache lines. */
    final int share(int n) {
        return n / world.size() / 8 * 8;
    }

    final boolean wanted(String name) {
        return rows.contains(name);
    }

    /** Prints the time of one of the kernel's messages, if the row is wanted. The kernel is given a count of doubles. */
    final void measure(String what, int bytes, IntConsumer kernel, int messages) {
        String name = what + "-" + bytes;
        if (!wanted(name)) {
            return;
        }
        int reps = 4;
        double warm = 0;
        while (warm < warmSeconds) {
            double seconds = batch(kernel, bytes / 8, reps);
            if (seconds < 0.02) {
                reps *= 2;
            }
            warm += seconds;
        }
        double[] t = new double[BATCHES];
        for (int i = 0; i < BATCHES; i++) {
            t[i] = batch(kernel, bytes / 8, reps) / reps / messages * 1e6;
        }
        print(name, median(t), "us");
    }

    private double batch(IntConsumer kernel, int n, int reps) {
        world.barrier();
        long start = System.nanoTime();
        for (int i = 0; i < reps; i++, tick++) {
            kernel.accept(n);
        }
        return world.bcastDouble((System.nanoTime() - start) / 1e9, 0);
    }

    static double median(double[] t) {
        Arrays.sort(t);
        return t[BATCHES / 2];
    }

    final void print(String name, double figure, String unit) {
        if (rank == 0) {
            figures.printf(Locale.ROOT, "%s\t%.6f\t%s%n", name, figure, unit);
        }
    }
}
