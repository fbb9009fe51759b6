package io.jmpi.tests.p2p;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.fail;

import io.jmpi.Mpi;
import io.jmpi.MpiException;
import io.jmpi.tests.support.Job;
import io.jmpi.tests.support.Outcome;
import io.jmpi.tests.support.Requires;
import io.jmpi.tests.support.Transport;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** The point-to-point tests again, under other settings and between processes. */
class SuiteTest {
    @ParameterizedTest
    @EnumSource(names = "DEFAULT", mode = EnumSource.Mode.EXCLUDE)
    @Timeout(120)
    void holdsOnThreads(Tuning tuning) {
        List<String> started = new ArrayList<>();
        try {
            Mpi.runThreads(Suite.RANKS, tuning.settings(), world -> Suite.TESTS.run(world, started::add));
        } catch (MpiException e) {
            fail("failed after starting " + started, e);
        }
        assertEquals(Suite.TESTS.names(), started);
    }

    @ParameterizedTest
    @CsvSource({
        "SHM, DEFAULT",
        "SHM, TINY_LIMITS",
        "SHM, NO_CREDIT",
        "SHM, SHARED_INBOX",
        "TCP, DEFAULT",
        "TCP, NO_CREDIT",
        "SOCKETS, DEFAULT",
        "TCP_LIBFABRIC2, DEFAULT"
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
    @CsvSource({"SOCKETS, NO_CREDIT", "SOCKETS_LIBFABRIC2, DEFAULT", "TCP_LIBFABRIC2, NO_CREDIT"})
    void holdsInTheOtherCombinations(Transport transport, Tuning tuning) {
        Requires.longForms();
        holdsBetweenProcesses(transport, tuning);
    }
}
