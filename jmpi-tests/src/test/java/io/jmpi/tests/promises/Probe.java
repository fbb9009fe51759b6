package io.jmpi.tests.promises;

import io.jmpi.Buf;
import io.jmpi.Mpi;
import io.jmpi.Op;
import java.util.Arrays;

/** A program that shows what a stored profile or schedule did to its job. */
final class Probe {
    private Probe() {}

    static void main(String[] args) {
        Mpi.run(world -> {
            int[] sent = new int[world.size()];
            int[] received = new int[world.size()];
            Arrays.setAll(sent, peer -> 10 * world.rank() + peer);
            world.alltoall(Buf.of(sent), Buf.of(received));
            world.allreduce(Buf.of(new double[4096]), Op.SUM);
            if (world.rank() == 0) {
                System.out.println("received " + Arrays.toString(received));
                System.out.println("tile " + System.getProperty("tile") + ", solver " + System.getenv("SOLVER"));
            }
        });
    }
}
