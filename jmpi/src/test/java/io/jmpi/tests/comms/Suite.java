package io.jmpi.tests.comms;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Mpi;
import io.jmpi.tests.support.Batch;
import io.jmpi.tests.support.Expectations;

/** The tests of this package in one job. */
final class Suite {
    static final int RANKS = 5;

    static final Batch TESTS = Batch.of(
            GroupTest.class,
            ConstructorsTest.class,
            AttributesTest.class,
            SendModesTest.class,
            AlltoallwTest.class,
            IntercommTest.class,
            RecordsEverywhereTest.class,
            InterCollectivesTest.class);

    private Suite() {}

    static void main() {
        Mpi.run(world -> {
            TESTS.run(world, System.out::println);
            sendAndLeave(world);
        });
    }

    /** Rank 1's last act is a buffered send, which rank 0 asks for late. */
    static void sendAndLeave(Comm world) throws InterruptedException {
        if (world.rank() == 1) {
            world.bsend(Buf.of(Expectations.pattern(5, Expectations.LARGE)), 0, 0);
        } else if (world.rank() == 0) {
            world.probe(1, 0);
            Thread.sleep(200);
            int[] received = new int[Expectations.LARGE];
            world.recv(received, 1, 0);
            assertArrayEquals(Expectations.pattern(5, Expectations.LARGE), received);
        }
    }
}
