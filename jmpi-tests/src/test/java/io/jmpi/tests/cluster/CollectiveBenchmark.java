package io.jmpi.tests.cluster;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Mpi;
import io.jmpi.Op;
import java.util.Arrays;
import java.util.Locale;

/** Prints the median of three times of a collective, each until the last rank is done. Arguments: its name; bytes. */
public final class CollectiveBenchmark {
    private CollectiveBenchmark() {}

    static void main(String[] args) {
        int count = Integer.parseInt(args[1]) / Integer.BYTES;
        Mpi.run(world -> {
            Runnable call = call(world, args[0], count);
            // The first round makes the connections and warms up.
            long[] nanos = new long[4];
            for (int round = 0; round < nanos.length; round++) {
                world.barrier();
                long start = System.nanoTime();
                call.run();
                nanos[round] = world.allreduce(System.nanoTime() - start, Op.MAX);
            }
            if (world.rank() == 0) {
                Arrays.sort(nanos, 1, nanos.length);
                System.out.printf(Locale.ROOT, "%.1f ms%n", nanos[2] / 1e6);
            }
        });
    }

    private static Runnable call(Comm world, String collective, int count) {
        Buf<int[]> block = Buf.of(new int[count]);
        Buf<int[]> in = Buf.of(new int[count * world.size()]);
        Buf<int[]> out = Buf.of(new int[count * world.size()]);
        return switch (collective) {
            case "bcast" -> () -> world.bcast(block, 0);
            case "allreduce" -> () -> world.allreduce(block, Op.SUM);
            case "allgather" -> () -> world.allgather(block, out);
            case "alltoall" -> () -> world.alltoall(in, out);
            default -> throw new IllegalArgumentException("no benchmark of " + collective);
        };
    }
}
