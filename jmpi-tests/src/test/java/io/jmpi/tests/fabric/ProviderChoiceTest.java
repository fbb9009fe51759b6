package io.jmpi.tests.fabric;

import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Mpi;
import io.jmpi.tests.support.Job;
import io.jmpi.tests.support.Outcome;
import io.jmpi.tests.support.Transport;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What was asked for by name is used, or the job fails and says why. */
@Tag("process")
class ProviderChoiceTest {
    @Test
    void autoIsTcpOnOneHost() {
        Outcome outcome =
                job(Transport.TCP).setting("jmpi.fabric.provider", "auto").run().assertSuccess();
        assertTrue(outcome.stdout().contains("fabric.provider.tcp=1"), outcome::toString);
    }

    @ParameterizedTest
    @EnumSource(names = {"TCP", "TCP_LIBFABRIC2"})
    void unknownProviderIsNamedWithASuggestion(Transport transport) {
        assertRefused(job(transport).setting("jmpi.fabric.provider", "sokets"), "\"sokets\"", "sockets");
    }

    @Test
    void missingLibraryIsNamedWithTheCure(@TempDir Path folder) {
        String file = folder.resolve("libfabric.so.1").toString();
        assertRefused(withLibrary(file), "cannot load libfabric from " + file, "JMPI_FABRIC_LIBRARY");
    }

    @Test
    void anotherLibraryIsNotTakenForLibfabric() {
        assertRefused(withLibrary("libm.so.6"), "libm.so.6 is not libfabric");
    }

    private static Job job(Transport transport) {
        return Job.of(Rank.class, 2).transport(transport);
    }

    private static Job withLibrary(String file) {
        return Job.of(Rank.class, 2).setting("jmpi.transport", "fabric").setting("jmpi.fabric.library", file);
    }

    private static void assertRefused(Job job, String... phrases) {
        Outcome outcome = job.run().assertFailure();
        assertFalse(outcome.stdout().contains("fabric"), outcome::toString);
        for (String phrase : phrases) {
            assertTrue(outcome.stderr().contains(phrase), outcome::toString);
        }
    }

    static final class Rank {
        private Rank() {}

        static void main() {
            Mpi.run(world -> {
                world.barrier();
                IO.println(world.counters());
            });
        }
    }
}
