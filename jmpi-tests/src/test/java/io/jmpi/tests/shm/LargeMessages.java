package io.jmpi.tests.shm;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import io.jmpi.Buf;
import io.jmpi.Mpi;
import io.jmpi.Op;
import io.jmpi.Request;
import java.util.SplittableRandom;

/** Sends large arrays around a ring, checks them, and prints how many bytes the job copied through JNI. */
final class LargeMessages {
    private static final int DOUBLES = 1 << 20;
    private static final int ROUNDS = 3;

    /** The bytes that each rank sends. */
    static final long BYTES = 8L * DOUBLES * ROUNDS;

    private LargeMessages() {}

    static void main() {
        Mpi.run(world -> {
            int right = (world.rank() + 1) % world.size();
            int left = (world.rank() + world.size() - 1) % world.size();
            double[] received = new double[DOUBLES];
            for (int round = 0; round < ROUNDS; round++) {
                Request receive = world.irecv(Buf.of(received), left, 0);
                Request send = world.isend(Buf.of(values(world.rank(), round)), right, 0);
                // This would hang on a collector that cannot pin, if an array were held for the peer.
                System.gc();
                Request.awaitAll(receive, send);
                assertArrayEquals(values(left, round), received);
            }
            long[] totals = {
                world.counters().get("shm.bytes.single-copy"), world.counters().get("shm.bytes.sent")
            };
            world.allreduce(Buf.of(totals), Op.SUM);
            if (world.rank() == 0) {
                IO.println(totals[0] + " " + totals[1]);
            }
        });
    }

    private static double[] values(int rank, int round) {
        return new SplittableRandom(100L * rank + round).doubles(DOUBLES).toArray();
    }
}
