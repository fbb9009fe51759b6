package io.jmpi.tests.cluster;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.jmpi.tests.support.Checkout;
import io.jmpi.tests.support.Command;
import io.jmpi.tests.support.Outcome;
import io.jmpi.tests.support.Requires;
import java.io.File;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The simulated jobs of docs/scale.md, which check their own figures. They have a JVM of their own, for its heap of 16 GB. */
@Tag("process")
@Tag("alone")
class ThousandsOfRanksTest {
    @Test
    void requestsAndMemoryStayWithinTheirBounds(@TempDir Path folder) {
        Requires.longForms();
        String classPath =
                Checkout.file("jmpi/target/test-classes") + File.pathSeparator + System.getProperty("java.class.path");
        Outcome outcome = Command.of(Checkout.plainJvm(
                        "-Xmx16g",
                        "--enable-native-access=ALL-UNNAMED",
                        "-cp",
                        classPath,
                        "io.jmpi.core.runtime.LargeJob",
                        folder.toString(),
                        "256",
                        "1024",
                        "2048",
                        "4096"))
                .timeout(Duration.ofMinutes(20))
                .run()
                .assertSuccess();
        System.out.print(outcome.stdout());
        assertEquals(4, outcome.stdout().lines().count());
    }
}
