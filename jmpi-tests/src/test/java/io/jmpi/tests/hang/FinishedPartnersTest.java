package io.jmpi.tests.hang;

import static io.jmpi.tests.hang.FinishedPartnersOnThreadsTest.UNMATCHED;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Comm;
import io.jmpi.MpiException;
import io.jmpi.junit.MpiTest;
import io.jmpi.tests.support.Job;
import io.jmpi.tests.support.Outcome;
import io.jmpi.tests.support.SideBySide;
import io.jmpi.tests.support.Transport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A wait that only finished ranks could end is an error, unless another thread of the rank may still end it. */
@Timeout(150)
@Tag("process")
class FinishedPartnersTest {
    @ParameterizedTest
    @CsvSource({"SHM", "OWN_TCP", "TCP"})
    void amongProcesses(Transport transport) {
        SideBySide.run(
                () -> assertFails(transport, "any source", UNMATCHED),
                () -> assertFails(transport, "await", UNMATCHED),
                () -> assertFails(transport, "lock", "window's lock"));
    }

    private static void assertFails(Transport transport, String program, String words) {
        Outcome outcome = job(program).transport(transport).run().assertFailure();
        assertTrue(
                outcome.stderr().contains("already finished")
                        && outcome.stderr().contains(words),
                outcome::toString);
    }

    @Test
    void anotherThreadMaySendOrCancelAndTestsAreReportedOnce() {
        SideBySide.run(
                () -> job("daemon sends").run().assertSuccess(),
                () -> job("virtual cancels").run().assertSuccess(),
                () -> job("file goes").run().assertSuccess(),
                () -> {
                    Outcome outcome = job("tests").run().assertSuccess();
                    assertEquals(
                            1,
                            outcome.stderr()
                                    .lines()
                                    .filter(line -> line.contains("in vain"))
                                    .count(),
                            outcome::toString);
                    assertTrue(
                            outcome.stderr().contains("tag 7")
                                    && outcome.stderr().contains(UNMATCHED),
                            outcome::toString);
                });
    }

    @MpiTest(fork = true)
    void aForkedTestsDeadlineIsNoOtherThread(Comm world) {
        if (world.rank() == 0) {
            assertThrows(MpiException.class, () -> FinishedPartners.run(world, "await"));
        }
    }

    private static Job job(String program) {
        return Job.of(FinishedPartners.class, 3).args(program);
    }
}
