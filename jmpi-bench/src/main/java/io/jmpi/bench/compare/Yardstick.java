package io.jmpi.bench.compare;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Mpi;
import io.jmpi.Op;
import io.jmpi.Request;
import java.util.List;

/** The usual rows on jmpi, with plain arrays. yardstick.c has the same kernels: change both or neither. */
public final class Yardstick extends TimedKernels {
    private static final double WARM_SECONDS = 1.2;
    private static final int WINDOW = 64;
    private static volatile double sink;

    private final Request[] requests = new Request[WINDOW];

    private Yardstick(Comm world, List<String> rows) {
        super(world, rows, WARM_SECONDS, System.out);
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
        int whole = share(n) * world.size();
        produce(outgoing, whole);
        world.alltoall(out.slice(0, whole), in.slice(0, whole));
        consume(whole, tick);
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
        return world.bcastDouble(median(t), busy);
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
        print(name, Math.rint(Math.clamp(100 * (1 - exposed / alone), 0, 100)), "%");
    }
}
