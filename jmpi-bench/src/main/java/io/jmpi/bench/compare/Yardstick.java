package io.jmpi.bench.compare;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Mpi;
import io.jmpi.Op;
import io.jmpi.Request;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.function.IntConsumer;

/** The ranks of jmpi in a comparison, on plain arrays. yardstick.c has the same kernels: change both or neither. */
public final class Yardstick {
    private static final int BATCHES = 9;
    private static final int WINDOW = 64;
    private static final int MAX_BYTES = 4 << 20;
    private static volatile double sink;

    private final Comm world;
    private final List<String> rows;
    private final int rank;
    private final double[] outgoing = new double[MAX_BYTES / 8];
    private final double[] incoming = new double[MAX_BYTES / 8];
    private final Buf<double[]> out = Buf.of(outgoing);
    private final Buf<double[]> in = Buf.of(incoming);
    private final Request[] requests = new Request[WINDOW];
    private int tick = 1;

    private Yardstick(Comm world, List<String> rows) {
        this.world = world;
        this.rows = rows;
        rank = world.rank();
        Arrays.setAll(outgoing, i -> i);
    }

    public static void main(String[] args) {
        Mpi.run(world -> new Yardstick(world, List.of(args)).run());
    }

    private void run() {
        mixProfile();
        int[] sizes = {8, 1024, 16384, 262144, MAX_BYTES};
        for (int bytes : sizes) {
            measure("latency", bytes, this::pingpong, 2);
        }
        measure("burst", 8, this::burst, WINDOW);
        measure("barrier", 0, n -> world.barrier(), 1);
        for (int i = 0; i < 5; i += 2) {
            measure("allreduce", sizes[i], this::allreduce, 1);
        }
        for (int i = 0; i < 5; i += 2) {
            measure("bcast", sizes[i], this::bcast, 1);
        }
        for (int i = 2; i < 5; i += 2) {
            measure("alltoall", sizes[i], this::alltoall, 1);
        }
        overlap("overlap-send", 0);
        overlap("overlap-receive", 1);
    }

    /** Shows the JIT several types, sizes and operations first, as an application would. */
    private void mixProfile() {
        for (int i = 0; i < 300; i++, tick++) {
            int n = 1 << (i % 16);
            pingpong(n);
            burst(1);
            allreduce(n);
            world.bcast(i % 2 == 0 ? Buf.of(new int[n]) : Buf.of(new byte[n]), 0);
        }
    }

    /** As in an application, every cache line is written before it is sent and read once it has arrived. */
    private void produce(double[] data, int n) {
        for (int i = 0; i < n; i += 8) {
            data[i] = tick;
        }
    }

    private void consume(int n, double expected) {
        for (int i = 0; i < n; i += 8) {
            if (incoming[i] != expected) {
                throw new IllegalStateException("wrong data");
            }
        }
    }

    private void pingpong(int n) {
        for (int sender = 0; sender < 2; sender++) {
            if (rank == sender) {
                produce(outgoing, n);
                world.send(out.slice(0, n), 1 - rank, 0);
            } else if (rank < 2) {
                world.recv(in.slice(0, n), sender, 0);
                consume(n, tick);
            }
        }
    }

    private void burst(int n) {
        if (rank > 1) {
            return;
        }
        if (rank == 0) {
            produce(outgoing, WINDOW * n);
        }
        for (int i = 0; i < WINDOW; i++) {
            requests[i] = rank == 0
                    ? world.isend(out.slice((long) i * n, n), 1, 1)
                    : world.irecv(in.slice((long) i * n, n), 0, 1);
        }
        Request.awaitAll(requests);
        if (rank == 1) {
            consume(WINDOW * n, tick);
        }
        if (rank == 0) {
            world.recv(in.slice(0, 0), 1, 2);
        } else {
            world.send(out.slice(0, 0), 0, 2);
        }
    }

    private void allreduce(int n) {
        produce(outgoing, n);
        world.allreduce(out.slice(0, n), in.slice(0, n), Op.SUM);
        consume(n, (double) tick * world.size());
    }

    /** The root rotates, so calls cannot run ahead of each other. */
    private void bcast(int n) {
        int root = tick % world.size();
        if (rank == root) {
            produce(incoming, n);
        }
        world.bcast(in.slice(0, n), root);
        if (rank != root) {
            consume(n, tick);
        }
    }

    private void alltoall(int n) {
        int whole = n / world.size() / 8 * 8 * world.size();
        produce(outgoing, whole);
        world.alltoall(out.slice(0, whole), in.slice(0, whole));
        consume(whole, tick);
    }

    private static double median(double[] t) {
        Arrays.sort(t);
        return t[BATCHES / 2];
    }

    private double agreed(double value, int from) {
        double[] box = {value};
        world.bcast(box, from);
        return box[0];
    }

    private boolean wanted(String name) {
        return rows.contains(name);
    }

    private double batch(IntConsumer op, int n, int reps) {
        world.barrier();
        long start = System.nanoTime();
        for (int i = 0; i < reps; i++, tick++) {
            op.accept(n);
        }
        return agreed((System.nanoTime() - start) / 1e9, 0);
    }

    private void measure(String what, int bytes, IntConsumer op, int messages) {
        String name = what + "-" + bytes;
        if (!wanted(name)) {
            return;
        }
        int reps = 4;
        double warm = 0;
        while (warm < 1.2) {
            double seconds = batch(op, bytes / 8, reps);
            if (seconds < 0.02) {
                reps *= 2;
            }
            warm += seconds;
        }
        double[] t = new double[BATCHES];
        for (int i = 0; i < BATCHES; i++) {
            t[i] = batch(op, bytes / 8, reps) / reps / messages * 1e6;
        }
        if (rank == 0) {
            System.out.printf(Locale.ROOT, "%s\t%.6f\tus%n", name, median(t));
        }
    }

    /** A fixed amount of arithmetic, not a timer: a thread that steals the core shows as lost overlap. */
    private static void compute(long steps) {
        double x = sink;
        for (long i = 0; i < steps; i++) {
            x = x * 0.999999 + 1.0;
        }
        sink = x;
    }

    /** The busy rank posts a transfer, computes and waits; the other rank only waits. */
    private double transfer(int busy, long steps, boolean communicate) {
        double[] t = new double[BATCHES];
        for (int b = 0; b < BATCHES; b++) {
            for (int i = 0; i < 20; i++) {
                Request request = null;
                world.barrier();
                long start = System.nanoTime();
                if (communicate && rank == 0) {
                    request = world.isend(out, 1, 3);
                }
                if (communicate && rank == 1) {
                    request = world.irecv(in, 0, 3);
                }
                if (rank == busy) {
                    compute(steps);
                }
                if (request != null) {
                    request.await();
                }
                t[b] += (System.nanoTime() - start) / 20e9;
            }
        }
        return agreed(median(t), busy);
    }

    private void overlap(String name, int busy) {
        if (!wanted(name)) {
            return;
        }
        for (int i = 0; i < 10; i++) {
            transfer(busy, 1000, true);
        }
        double alone = transfer(busy, 0, true);
        long steps = (long) (100000 * 3 * alone / transfer(busy, 100000, false));
        double exposed = transfer(busy, steps, true) - transfer(busy, steps, false);
        double hidden = Math.clamp(100 * (1 - exposed / alone), 0, 100);
        if (rank == 0) {
            System.out.printf(Locale.ROOT, "%s\t%.0f\t%%%n", name, hidden);
        }
    }
}
