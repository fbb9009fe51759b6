package io.jmpi.tests.collectives;

import static io.jmpi.tests.collectives.CollectivesTest.LONG_COUNT;

import io.jmpi.Mpi;
import io.jmpi.tests.support.Job;
import io.jmpi.tests.support.Requires;
import io.jmpi.tests.support.Transport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Every collective between processes, on each transport. */
@Tag("process")
class CollectivesProcessesTest {
    @ParameterizedTest
    @EnumSource(names = {"SHM", "OWN_TCP", "TCP", "SOCKETS"})
    void onProcesses(Transport transport) {
        Requires.longFormsIf(transport == Transport.SOCKETS);
        Job.of(SweepJob.class, 3).transport(transport).run().assertSuccess();
    }

    static final class SweepJob {
        private SweepJob() {}

        static void main() {
            Mpi.run(world -> Sweep.run(world, 0, 5, LONG_COUNT));
        }
    }
}
