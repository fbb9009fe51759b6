package io.jmpi.tests.cluster;

import io.jmpi.Buf;
import io.jmpi.Mpi;
import io.jmpi.Op;
import java.util.Arrays;

/**
 * A case constructed for tuning: each rank swaps 4 MiB a round with the rank half the world away, from which a mapping by
 * blocks separates it. Prints a checksum. It needs an even number of ranks.
 */
public final class DistantPartners {
    private static final int ROUNDS = 30;
    private static final int LONGS = 1 << 19;

    private DistantPartners() {}

    static void main() {
        Mpi.run(world -> {
            int partner = (world.rank() + world.size() / 2) % world.size();
            long[] own = new long[LONGS];
            long[] theirs = new long[LONGS];
            Arrays.setAll(own, i -> (long) world.rank() * LONGS + i);
            long checksum = 0;
            for (int round = 0; round < ROUNDS; round++) {
                world.sendrecv(Buf.of(own), partner, 0, Buf.of(theirs), partner, 0);
                long sum = 0;
                for (int i = 0; i < LONGS; i++) {
                    own[i] = 31 * own[i] + theirs[i] + round;
                    sum += own[i] >>> 40;
                }
                checksum += world.allreduce(sum, Op.SUM);
            }
            if (world.rank() == 0) {
                System.out.println("checksum " + checksum);
            }
        });
    }
}
