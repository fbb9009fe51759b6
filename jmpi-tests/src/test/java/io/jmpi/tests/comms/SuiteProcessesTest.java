package io.jmpi.tests.comms;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.jmpi.tests.support.Job;
import io.jmpi.tests.support.Requires;
import io.jmpi.tests.support.Transport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The tests of communicators again, between processes. */
@Tag("process")
class SuiteProcessesTest {
    @ParameterizedTest
    @EnumSource(names = {"SHM", "OWN_TCP", "TCP"})
    void theSuiteHoldsBetweenProcesses(Transport transport) {
        Requires.longFormsIf(transport != Transport.SHM);
        String printed = Job.of(Suite.class, Suite.RANKS)
                .transport(transport)
                .run()
                .assertSuccess()
                .stdout();
        assertEquals(Suite.TESTS.names(), printed.lines().toList());
    }
}
