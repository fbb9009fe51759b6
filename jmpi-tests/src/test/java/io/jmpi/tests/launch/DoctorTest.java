package io.jmpi.tests.launch;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.tests.support.Checkout;
import io.jmpi.tests.support.Command;
import io.jmpi.tests.support.Outcome;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("process")
class DoctorTest {
    private static Command doctor() {
        return Command.of(Checkout.file("bin/jmpi"), "doctor");
    }

    private static void assertSays(Outcome outcome, String... phrases) {
        String text = outcome.stdout().replaceAll(" +", " ");
        for (String phrase : phrases) {
            assertTrue(text.contains(phrase), () -> "missing \"" + phrase + "\" in " + outcome);
        }
    }

    @Test
    void reportsTheFastPaths() {
        assertSays(
                doctor().run().assertSuccess(),
                "Collector G1",
                "Pinning works",
                "Cross-process copy works",
                "On one host shared memory, with one copy",
                "Locked memory",
                "tcp");
    }

    @Test
    void givesTheCureForASlowPathAndAMissingLibrary() {
        Outcome outcome = doctor().env("JDK_JAVA_OPTIONS", "-XX:+UseSerialGC")
                .env("JMPI_FABRIC_LIBRARY", "/no/such/libfabric.so")
                .run()
                .assertSuccess();
        assertSays(outcome, "Collector Serial", "two copies", "To fix:", "-XX:+UseG1GC", "/no/such/libfabric.so");
    }

    @Test
    void refusesATimeThatIsTooShort() {
        Outcome outcome = doctor().append("--time", "1").run();
        assertEquals(2, outcome.exitCode(), outcome::toString);
        assertTrue(outcome.stderr().contains("--time takes seconds from 20 to 3600"), outcome::toString);
    }

    @Test
    void failsWhenNoJobCanRun() {
        Outcome outcome = doctor().env("JMPI_SHM_DIRECTORY", "/no/such/folder").run();
        assertSays(outcome.assertFailure(), "jobs fail", "/no/such/folder");
    }
}
