package io.jmpi.tests.objects;

import io.jmpi.Mpi;
import io.jmpi.tests.support.Batch;

/** The tests of this package in one job. */
final class Suite {
    static final Batch TESTS =
            Batch.of(MessagesTest.class, CollectivesTest.class, NonblockingTest.class, TaskPoolTest.class);

    private Suite() {}

    static void main() {
        Mpi.run(world -> TESTS.run(world, System.out::println));
    }
}
