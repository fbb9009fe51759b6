package io.jmpi.tests.topology;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.jmpi.Mpi;
import io.jmpi.tests.support.Batch;
import io.jmpi.tests.support.Job;
import io.jmpi.tests.support.Transport;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The tests of topologies and partitions again: with no message buffered, and between processes. */
class TopologySuiteTest {
    private static final int RANKS = 6;
    private static final Batch TESTS =
            Batch.of(CartTest.class, GraphTest.class, NeighborhoodTest.class, PartitionedTest.class);

    @Test
    @Timeout(120)
    void holdsWithoutCredit() {
        List<String> started = new ArrayList<>();
        Mpi.runThreads(RANKS, Map.of("jmpi.unexpected-budget", "0"), world -> TESTS.run(world, started::add));
        assertEquals(TESTS.names(), started);
    }

    @ParameterizedTest
    @EnumSource(names = {"SHM", "TCP"})
    void holdsBetweenProcesses(Transport transport) {
        String started = Job.of(Suite.class, RANKS)
                .transport(transport)
                .run()
                .assertSuccess()
                .stdout();
        assertEquals(TESTS.names(), started.lines().toList());
    }

    static final class Suite {
        private Suite() {}

        static void main() {
            Mpi.run(world -> TESTS.run(world, System.out::println));
        }
    }
}
