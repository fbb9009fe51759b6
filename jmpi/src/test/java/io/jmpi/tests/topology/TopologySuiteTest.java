package io.jmpi.tests.topology;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.jmpi.Mpi;
import io.jmpi.tests.support.Batch;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The tests of topologies and partitions again, with no message buffered. */
class TopologySuiteTest {
    static final int RANKS = 6;
    static final Batch TESTS = Batch.of(CartTest.class, GraphTest.class, NeighborhoodTest.class, PartitionedTest.class);

    @Test
    @Timeout(120)
    void holdsWithoutCredit() {
        List<String> started = new ArrayList<>();
        Mpi.runThreads(RANKS, Map.of("jmpi.unexpected-budget", "0"), world -> TESTS.run(world, started::add));
        assertEquals(TESTS.names(), started);
    }
}
