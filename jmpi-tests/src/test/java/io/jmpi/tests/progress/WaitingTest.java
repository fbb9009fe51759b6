package io.jmpi.tests.progress;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.jmpi.Comm;
import io.jmpi.Mpi;
import io.jmpi.tests.support.Job;
import io.jmpi.tests.support.Outcome;
import io.jmpi.tests.support.Transport;
import java.util.Map;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs {@link Waits} and {@link Futures} in each progress mode. */
class WaitingTest {
    @ParameterizedTest
    @ValueSource(strings = {"on-demand", "dedicated", "none"})
    @Timeout(value = 60, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void onThreads(String mode) {
        Mpi.runThreads(2, Map.of("jmpi.progress", mode), Scenarios::run);
    }

    /** With one carrier, a virtual thread that kept it while blocked would stop all others. */
    @ParameterizedTest
    @CsvSource({"SHM, on-demand", "SHM, dedicated", "SHM, none", "TCP, on-demand", "TCP, dedicated", "TCP, none"})
    void onProcessesWithOneCarrier(Transport transport, String mode) {
        Outcome outcome = Job.of(Scenarios.class, 2)
                .transport(transport)
                .setting("jmpi.progress", mode)
                .jvmOptions("-Djdk.virtualThreadScheduler.parallelism=1", "-Djdk.virtualThreadScheduler.maxPoolSize=1")
                .run()
                .assertSuccess();
        assertEquals("passed\npassed\n", outcome.stdout(), outcome::toString);
    }

    static final class Scenarios {
        private Scenarios() {}

        static void main() {
            Mpi.run(Scenarios::run);
            IO.println("passed");
        }

        static void run(Comm world) throws Exception {
            new Waits(world).run();
            new Futures(world).run();
        }
    }
}
