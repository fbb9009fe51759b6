package io.jmpi.tests.p2p;

import io.jmpi.Mpi;
import io.jmpi.tests.support.Batch;

/** The point-to-point tests in one job. They must hold under any settings, so none may count on a send being buffered. */
final class Suite {
    static final int RANKS = 3;

    static final Batch TESTS = Batch.of(
            BlockingTest.class,
            MatchingTest.class,
            ProbeTest.class,
            RequestTest.class,
            PersistentTest.class,
            CancelTest.class,
            BufferKindsTest.class,
            BadArgumentTest.class,
            ThreadsTest.class,
            ArenaCloseTest.class);

    private Suite() {}

    static void main() {
        Mpi.run(world -> TESTS.run(world, System.out::println));
    }
}
