package io.jmpi.tests.cluster;

import io.jmpi.Comm;
import io.jmpi.Mpi;
import io.jmpi.Op;
import java.util.Arrays;
import java.util.Locale;

/**
 * Times a transfer from rank 0 until its last receiver has confirmed it. Arguments: bytes, repeats, and any of "send"
 * (to rank 1) and "bcast". Prints the median, and the handshakes of one transfer summed over the ranks.
 */
public final class ChainBroadcastBenchmark {
    private ChainBroadcastBenchmark() {}

    static void main(String[] args) {
        int[] data = new int[Integer.parseInt(args[0]) / Integer.BYTES];
        int repeats = Integer.parseInt(args[1]);
        Mpi.run(world -> {
            for (int i = 2; i < args.length; i++) {
                measure(world, data, repeats, args[i].equals("bcast"));
            }
        });
    }

    /** Round 0 makes the connections and warms up. */
    private static void measure(Comm world, int[] data, int repeats, boolean bcast) {
        int receivers = bcast ? world.size() - 1 : 1;
        long[] nanos = new long[repeats + 1];
        long handshakes = 0;
        for (int round = 0; round <= repeats; round++) {
            int salt = round;
            Arrays.setAll(data, i -> world.rank() == 0 ? 31 * i + salt : -1);
            long before = handshakes(world);
            world.barrier();
            long start = System.nanoTime();
            transfer(world, data, bcast, receivers);
            nanos[round] = System.nanoTime() - start;
            world.barrier();
            handshakes = world.allreduce(handshakes(world) - before, Op.SUM);
            for (int i = 0; world.rank() <= receivers && i < data.length; i++) {
                if (data[i] != 31 * i + salt) {
                    throw new IllegalStateException("element " + i + " is wrong on rank " + world.rank());
                }
            }
        }
        if (world.rank() == 0) {
            Arrays.sort(nanos, 1, nanos.length);
            String name = bcast ? System.getProperty("jmpi.collective.bcast", "auto") : "point-to-point";
            System.out.printf(
                    Locale.ROOT, "%-14s %8.1f ms %6d handshakes%n", name, nanos[1 + repeats / 2] / 1e6, handshakes);
        }
    }

    private static void transfer(Comm world, int[] data, boolean bcast, int receivers) {
        if (bcast) {
            world.bcast(data, 0);
        } else if (world.rank() == 0) {
            world.send(data, 1, 0);
        } else if (world.rank() == 1) {
            world.recv(data, 0, 0);
        }
        if (world.rank() == 0) {
            for (int i = 0; i < receivers; i++) {
                world.recv(new int[0], Comm.ANY_SOURCE, 1);
            }
        } else if (world.rank() <= receivers) {
            world.send(new int[0], 0, 1);
        }
    }

    private static long handshakes(Comm world) {
        return world.counters().get("handshakes");
    }
}
