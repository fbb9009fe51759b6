package io.jmpi.bench.compare;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Mpi;
import io.jmpi.Op;
import io.jmpi.Request;
import io.jmpi.Window;
import java.io.PrintStream;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;

/** The calls that the usual rows leave out, on jmpi. breadth.c has the same kernels: change both or neither. */
public final class Breadth extends TimedKernels {
    private static final double WARM_SECONDS = 2;
    private static final int STREAM = 16;

    private final int size;
    private final int left;
    private final int right;
    private final int[] counts;
    private final float[] floats = new float[MAX_BYTES / 4];
    private final Request[] requests = new Request[STREAM];
    private final Op<double[]> ownSum = Op.ofDoubles((a, b) -> a + b);

    Breadth(Comm world, List<String> rows, double warmSeconds, PrintStream figures) {
        super(world, rows, warmSeconds, figures);
        size = world.size();
        left = (rank + size - 1) % size;
        right = (rank + 1) % size;
        counts = new int[size];
    }

    public static void main(String[] args) {
        Mpi.run(world -> new Breadth(world, List.of(args), WARM_SECONDS, System.out).run());
    }

    void run() {
        mixProfile();
        measure("halo", 512, this::halo, 1);
        measure("halo", 65536, this::halo, 1);
        measure("shift", 1048576, this::shift, 1);
        measure("wildcard", 8, n -> bounce(n, false, false), 2);
        measure("probe", 1024, n -> bounce(n, true, false), 2);
        measure("ssend", 8, n -> bounce(n, false, true), 2);
        measure("stream", 65536, this::stream, STREAM);
        measure("reduce", 8, this::reduce, 1);
        measure("reduce", 1048576, this::reduce, 1);
        measure("gather", 2048, this::gather, 1);
        measure("scatter", 2048, this::scatter, 1);
        measure("allgather", 2048, this::allgather, 1);
        measure("allgather", 1048576, this::allgather, 1);
        measure("alltoallv", 65536, this::alltoallv, 1);
        measure("reducescatter", 262144, this::reduceScatter, 1);
        measure("iallreduce", 8, this::iallreduce, 1);
        measure("floatmax", 262144, this::floatMax, 1);
        measure("ownop", 16384, this::ownOp, 1);
        measure("split", 0, _ -> split(), 1);
        measureWindow(512);
        measureWindow(1048576);
    }

    /** Shows the JIT several types, sizes and operations first, as an application would. */
    private void mixProfile() {
        for (int i = 0; i < 300; i++, tick++) {
            int n = 8 << (i % 12);
            halo(n);
            bounce(n, i % 2 == 0, false);
            iallreduce(n);
            floatMax(n);
            world.bcast(i % 2 == 0 ? Buf.of(new int[n]) : Buf.of(new byte[n]), 0);
        }
    }

    private void halo(int n) {
        produce(outgoing, 2 * n);
        Request.awaitAll(
                world.irecv(in.slice(0, n), left, 0),
                world.irecv(in.slice(n, n), right, 1),
                world.isend(out.slice(0, n), right, 0),
                world.isend(out.slice(n, n), left, 1));
        consume(2 * n, tick);
    }

    private void shift(int n) {
        produce(outgoing, n);
        world.sendrecv(out.slice(0, n), right, 2, in.slice(0, n), left, 2);
        consume(n, tick);
    }

    /** A ping-pong whose receiver names no source, after a probe or not, and whose sender may wait for the match. */
    private void bounce(int n, boolean probe, boolean synchronous) {
        for (int sender = 0; sender < 2; sender++) {
            if (rank == sender) {
                produce(outgoing, n);
                if (synchronous) {
                    world.ssend(out.slice(0, n), 1 - rank, 3);
                } else {
                    world.send(out.slice(0, n), 1 - rank, 3);
                }
            } else if (rank < 2) {
                if (probe) {
                    world.probe(Comm.ANY_SOURCE, 3);
                }
                world.recv(in.slice(0, n), Comm.ANY_SOURCE, 3);
                consume(n, tick);
            }
        }
    }

    private void stream(int n) {
        if (rank == 0) {
            produce(outgoing, STREAM * n);
            for (int i = 0; i < STREAM; i++) {
                requests[i] = world.isend(out.slice((long) i * n, n), 1, 4);
            }
            Request.awaitAll(requests);
            world.recv(in.slice(0, 0), 1, 5);
        } else if (rank == 1) {
            for (int i = 0; i < STREAM; i++) {
                requests[i] = world.irecv(in.slice((long) i * n, n), 0, 4);
            }
            Request.awaitAll(requests);
            consume(STREAM * n, tick);
            world.send(out.slice(0, 0), 0, 5);
        }
    }

    private void reduce(int n) {
        int root = tick % size;
        produce(outgoing, n);
        world.reduce(out.slice(0, n), in.slice(0, n), Op.SUM, root);
        if (rank == root) {
            consume(n, (double) tick * size);
        }
    }

    private void gather(int n) {
        int root = tick % size;
        int each = share(n);
        produce(outgoing, each);
        world.gather(out.slice(0, each), in.slice(0, (long) each * size), root);
        if (rank == root) {
            consume(each * size, tick);
        }
    }

    private void scatter(int n) {
        int root = tick % size;
        int each = share(n);
        if (rank == root) {
            produce(outgoing, each * size);
        }
        world.scatter(out.slice(0, (long) each * size), in.slice(0, each), root);
        consume(each, tick);
    }

    private void allgather(int n) {
        int each = share(n);
        produce(outgoing, each);
        world.allgather(out.slice(0, each), in.slice(0, (long) each * size));
        consume(each * size, tick);
    }

    /** The counts change from call to call, as in a sort or a graph search. */
    private void alltoallv(int n) {
        int each = share(n) - tick % Math.min(61, share(n) / 8) * 8;
        Arrays.fill(counts, each);
        produce(outgoing, each * size);
        world.alltoallv(out.blocks(counts), in.blocks(counts));
        consume(each * size, tick);
    }

    private void reduceScatter(int n) {
        int each = share(n);
        produce(outgoing, each * size);
        world.reduceScatter(out.slice(0, (long) each * size), in.slice(0, each), Op.SUM);
        consume(each, (double) tick * size);
    }

    private void iallreduce(int n) {
        produce(outgoing, n);
        world.nonblocking().allreduce(out.slice(0, n), in.slice(0, n), Op.SUM).await();
        consume(n, (double) tick * size);
    }

    private void floatMax(int n) {
        for (int i = 0; i < 2 * n; i += 16) {
            floats[i] = tick % 1000 + rank;
        }
        world.allreduce(Buf.of(floats).slice(0, 2L * n), Op.MAX);
        for (int i = 0; i < 2 * n; i += 16) {
            require(floats[i] == tick % 1000 + size - 1);
        }
    }

    private void ownOp(int n) {
        produce(outgoing, n);
        world.allreduce(out.slice(0, n), in.slice(0, n), ownSum);
        consume(n, (double) tick * size);
    }

    private void split() {
        try (Comm part = Objects.requireNonNull(world.split(0, -rank))) {
            part.barrier();
        }
    }

    private void measureWindow(int bytes) {
        if (!wanted("fenceput-" + bytes)) {
            return;
        }
        double[] exposed = new double[MAX_BYTES / 8];
        try (Window window = Window.create(world, Buf.of(exposed))) {
            window.fence();
            measure("fenceput", bytes, n -> fencePut(window, exposed, n), 1);
        }
    }

    /** The window is over the program's own array. Its halves take turns, so that a read never meets the next put. */
    private void fencePut(Window window, double[] exposed, int n) {
        int half = tick % 2 * n;
        produce(outgoing, n);
        window.put(out.slice(0, n), right, half);
        window.fence();
        consume(exposed, half, n, tick);
    }
}
