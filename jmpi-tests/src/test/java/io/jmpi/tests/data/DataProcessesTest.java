package io.jmpi.tests.data;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.jmpi.Mpi;
import io.jmpi.tests.support.Batch;
import io.jmpi.tests.support.Job;
import io.jmpi.tests.support.Outcome;
import io.jmpi.tests.support.Requires;
import io.jmpi.tests.support.Transport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The tests of this package between processes. */
@Tag("process")
class DataProcessesTest {
    private static final Batch TESTS = Batch.of(
            NumbersTest.class,
            ExactSumTest.class,
            RedistributionTest.class,
            NestedRecordsTest.class,
            PortingTest.class);

    static void main() {
        Mpi.run(world -> TESTS.run(world, System.out::println));
    }

    @ParameterizedTest
    @EnumSource(names = {"SHM", "OWN_TCP", "TCP"})
    void onProcesses(Transport transport) {
        Requires.longFormsIf(transport == Transport.OWN_TCP);
        Outcome outcome =
                Job.of(DataProcessesTest.class, 4).transport(transport).run().assertSuccess();
        assertEquals(TESTS.names(), outcome.stdout().lines().toList());
    }
}
