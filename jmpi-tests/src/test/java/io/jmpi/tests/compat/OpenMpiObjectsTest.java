package io.jmpi.tests.compat;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.jmpi.tests.support.Checkout;
import io.jmpi.tests.support.Command;
import io.jmpi.tests.support.Outcome;
import io.jmpi.tests.support.Transport;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Datatypes, groups, infos, topologies, windows and files through Open MPI's API. */
@Tag("process")
class OpenMpiObjectsTest {
    @ParameterizedTest
    @EnumSource(names = {"SHM", "TCP"})
    void behaveAsMpiSays(Transport transport, @TempDir Path folder) {
        Outcome outcome = Command.jmpiexec(
                        "--compat",
                        "openmpi",
                        "-n",
                        "4",
                        "-J-ea",
                        "-cp",
                        Checkout.file("jmpi-compat/openmpi/target/test-classes"),
                        "io.jmpi.compat.openmpi.objects.AllObjects",
                        folder.toString())
                .transport(transport)
                .run()
                .assertSuccess();
        assertEquals("checked\n".repeat(4), outcome.stdout(), outcome::toString);
    }
}
