package io.jmpi.tests.progress;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.jmpi.tests.progress.WaitingTest.Scenarios;
import io.jmpi.tests.support.Job;
import io.jmpi.tests.support.Outcome;
import io.jmpi.tests.support.Requires;
import io.jmpi.tests.support.Transport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The scenarios of {@link WaitingTest} between processes. */
@Tag("process")
class WaitingProcessesTest {
    /** With one carrier, a virtual thread that kept it while blocked would stop all others. */
    @ParameterizedTest
    @CsvSource({
        "SHM, on-demand",
        "SHM, dedicated",
        "SHM, none",
        "OWN_TCP, on-demand",
        "OWN_TCP, dedicated",
        "OWN_TCP, none",
        "TCP, on-demand",
        "TCP, dedicated",
        "TCP, none"
    })
    void onProcessesWithOneCarrier(Transport transport, String mode) {
        Requires.longFormsIf(transport != Transport.SHM && !mode.equals("on-demand"));
        Outcome outcome = Job.of(Scenarios.class, 2)
                .transport(transport)
                .setting("jmpi.progress", mode)
                .jvmOptions("-Djdk.virtualThreadScheduler.parallelism=1", "-Djdk.virtualThreadScheduler.maxPoolSize=1")
                .run()
                .assertSuccess();
        assertEquals("passed\npassed\n", outcome.stdout(), outcome::toString);
    }
}
