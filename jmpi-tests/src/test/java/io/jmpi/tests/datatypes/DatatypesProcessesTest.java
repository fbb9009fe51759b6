package io.jmpi.tests.datatypes;

import io.jmpi.tests.datatypes.DatatypesTest.Checks;
import io.jmpi.tests.support.Job;
import io.jmpi.tests.support.Transport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The checks of {@link DatatypesTest} between processes. */
@Tag("process")
class DatatypesProcessesTest {
    @ParameterizedTest
    @EnumSource(names = {"SHM", "OWN_TCP", "TCP"})
    void onProcesses(Transport transport) {
        Job.of(Checks.class, 3).transport(transport).run().assertSuccess();
    }
}
