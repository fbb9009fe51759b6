package io.jmpi.tests.topology;

import static io.jmpi.tests.topology.TopologySuiteTest.RANKS;
import static io.jmpi.tests.topology.TopologySuiteTest.TESTS;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.jmpi.Mpi;
import io.jmpi.tests.support.Job;
import io.jmpi.tests.support.Requires;
import io.jmpi.tests.support.Transport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The tests of topologies and partitions again, between processes. */
@Tag("process")
class TopologySuiteProcessesTest {
    @ParameterizedTest
    @EnumSource(names = {"SHM", "OWN_TCP", "TCP"})
    void holdsBetweenProcesses(Transport transport) {
        Requires.longFormsIf(transport != Transport.SHM);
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
