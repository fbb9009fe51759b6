package io.jmpi.tests.hang;

import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Mpi;
import io.jmpi.MpiException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Deadlocks among ranks that are threads. */
@Timeout(120)
final class HangOnThreadsTest {
    @Test
    void everyKindOfWaitIsReportedAmongThreads() {
        MpiException failure = assertThrows(MpiException.class, () -> Mpi.runThreads(4, Stuck::mixed));
        assertContains(
                String.valueOf(failure.getMessage()),
                "deadlock",
                "cycle: rank 0 -> rank 1 -> rank 2 -> ",
                "waits for send of 8388608 bytes to rank 1, tag 6",
                "waits for probe of rank 2, tag 8",
                "unmatched: message of 12 bytes from rank 0, tag 5, on the world",
                " more unmatched messages",
                "receive from rank 3, tag 1, on the world or receive from rank 0, tag 2",
                "part of bcast");
    }

    static void assertContains(String text, String... parts) {
        for (String part : parts) {
            assertTrue(text.contains(part), () -> "no \"" + part + "\" in:\n" + text);
        }
    }
}
