package io.jmpi.tests.compat;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.tests.support.Checkout;
import io.jmpi.tests.support.Command;
import io.jmpi.tests.support.Outcome;
import io.jmpi.tests.support.Transport;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Communicators, messages, collectives and error handlers of Open MPI's API. */
@Tag("process")
class OpenMpiCommunicationTest {
    private static final String PACKAGE = "io.jmpi.compat.openmpi.programs.";
    private static final String PROGRAM = PACKAGE + "Communication";
    private static final String CLASSES =
            Checkout.root().resolve("jmpi-compat/openmpi/target/test-classes").toString();
    private static final int ERR_RANK = 6;

    @ParameterizedTest
    @EnumSource(names = {"SHM", "TCP"})
    void everyRankPassesItsChecks(Transport transport) {
        Outcome outcome = Command.jmpiexec("--compat", "openmpi", "-n", "3", "-cp", CLASSES, PROGRAM)
                .transport(transport)
                .run()
                .assertSuccess();
        assertEquals("passed\n".repeat(3), outcome.stdout(), outcome::toString);
    }

    @Test
    void ranksSpawnOthers(@TempDir Path folder) {
        Outcome outcome = Command.jmpiexec("--compat", "openmpi", "-n", "2", "-cp", CLASSES, PACKAGE + "Family")
                .append(folder.toString())
                .run()
                .assertSuccess();
        assertEquals("passed\n".repeat(4), outcome.stdout(), outcome::toString);
    }

    @Test
    void survivorsRecoverAndFinalize() {
        Outcome outcome = Command.jmpiexec(
                        "--survive", "--compat", "openmpi", "-n", "4", "-cp", CLASSES, PACKAGE + "Survivors")
                .run()
                .assertSuccess();
        assertEquals("passed\n".repeat(2), outcome.stdout(), outcome::toString);
    }

    @Test
    void anErrorEndsTheJobByDefault() {
        Outcome outcome = Command.jmpiexec("--compat", "openmpi", "-n", "2", "-cp", CLASSES, PROGRAM, "fatal")
                .run();
        assertEquals(ERR_RANK, outcome.exitCode(), outcome::toString);
        assertTrue(outcome.stderr().contains("setErrhandler(MPI.ERRORS_RETURN)"), outcome::toString);
        assertTrue(outcome.stderr().contains("99"), outcome::toString);
    }
}
