package io.jmpi.tests.p2p;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.jmpi.tests.support.Job;
import io.jmpi.tests.support.Outcome;
import io.jmpi.tests.support.Requires;
import io.jmpi.tests.support.Transport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The point-to-point tests again, between processes. */
@Tag("process")
class SuiteProcessesTest {
    @ParameterizedTest
    @CsvSource({
        "SHM, DEFAULT",
        "SHM, TINY_LIMITS",
        "SHM, SHARED_INBOX",
        "TCP, DEFAULT",
        "SOCKETS, DEFAULT",
        "TCP_LIBFABRIC2, NO_CREDIT"
    })
    void holdsBetweenProcesses(Transport transport, Tuning tuning) {
        Outcome outcome = Job.of(Suite.class, Suite.RANKS)
                .transport(transport)
                .settings(tuning.settings())
                .run()
                .assertSuccess();
        assertEquals(Suite.TESTS.names(), outcome.stdout().lines().toList());
    }

    @ParameterizedTest
    @CsvSource({
        "SHM, NO_CREDIT",
        "SHM, LOANS",
        "OWN_TCP, LOANS",
        "TCP, LOANS",
        "TCP, NO_CREDIT",
        "SOCKETS, NO_CREDIT",
        "SOCKETS_LIBFABRIC2, DEFAULT",
        "TCP_LIBFABRIC2, DEFAULT"
    })
    void holdsInTheOtherCombinations(Transport transport, Tuning tuning) {
        Requires.longForms();
        holdsBetweenProcesses(transport, tuning);
    }
}
