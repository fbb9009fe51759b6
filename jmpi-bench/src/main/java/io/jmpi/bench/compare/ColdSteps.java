package io.jmpi.bench.compare;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Mpi;
import io.jmpi.Op;
import io.jmpi.Request;
import java.util.Locale;

/**
 * A solver's steps with the arithmetic left out, timed from a job's first message. A job measures one row, since any
 * other would find the JIT's work done. cold.c has the same step: change both or neither.
 */
public final class ColdSteps {
    /** The doubles that go to each neighbour. */
    static final int HALO = 64;

    private final Comm world;
    private final int left;
    private final int right;
    private final double[] outgoing = new double[2 * HALO];
    private final double[] incoming = new double[2 * HALO];
    private final Buf<double[]> out = Buf.of(outgoing);
    private final Buf<double[]> in = Buf.of(incoming);

    private ColdSteps(Comm world) {
        this.world = world;
        left = (world.rank() + world.size() - 1) % world.size();
        right = (world.rank() + 1) % world.size();
    }

    /** Takes a row's name, such as {@code cold-1000-steps}. */
    public static void main(String[] args) {
        int steps = Integer.parseInt(args[0].split("-", -1)[1]);
        Mpi.run(world -> {
            double micros = new ColdSteps(world).microsPerStep(steps);
            if (world.rank() == 0) {
                System.out.printf(Locale.ROOT, "%s\t%.6f\tus%n", args[0], micros);
            }
        });
    }

    private double microsPerStep(int steps) {
        world.barrier(); // or a peer's slower start would count
        long start = System.nanoTime();
        for (int tick = 1; tick <= steps; tick++) {
            step(tick);
        }
        return (System.nanoTime() - start) / 1e3 / steps;
    }

    private void step(double tick) {
        for (int i = 0; i < 2 * HALO; i += 8) {
            outgoing[i] = tick;
        }
        Request.awaitAll(
                world.irecv(in.slice(0, HALO), left, 0),
                world.irecv(in.slice(HALO, HALO), right, 1),
                world.isend(out.slice(0, HALO), right, 0),
                world.isend(out.slice(HALO, HALO), left, 1));
        boolean sound = true;
        for (int i = 0; i < 2 * HALO; i += 8) {
            sound &= incoming[i] == tick;
        }
        if (!sound || world.allreduce(tick, Op.SUM) != tick * world.size()) {
            throw new IllegalStateException("wrong data");
        }
    }
}
