package io.jmpi.tests.hang;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Comm;
import io.jmpi.Mpi;
import io.jmpi.MpiException;
import io.jmpi.junit.MpiTest;
import io.jmpi.tests.support.Job;
import io.jmpi.tests.support.Outcome;
import io.jmpi.tests.support.SideBySide;
import io.jmpi.tests.support.Transport;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A wait that only finished ranks could end is an error, unless another thread of the rank may still end it. */
@Timeout(150)
class FinishedPartnersTest {
    private static final String UNMATCHED = "Unmatched: message of 12 bytes from rank 1, tag 5";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            recv         | the peer has already finished, and this rank waits for receive from rank 1, tag 7
            any source   | every other rank has already finished, and this rank waits for receive from any rank, tag 7
            probe        | every other rank has already finished, and this rank waits for probe of any rank, tag 7
            self         | no other thread of this rank is left to act
            await        | the peer has already finished, and this rank waits for receive from rank 1, tag 7
            await a send | the peer has already finished, and this rank waits for send of 4 bytes to rank 1, tag 7
            await any    | already finished
            future       | the peer has already finished
            idle pool    | every other rank has already finished
            lock         | every other rank has already finished, and this rank waits for the window's lock on rank 0
            """)
    void amongThreads(String program, String words) {
        MpiException failure = assertThrows(
                MpiException.class, () -> Mpi.runThreads(3, world -> FinishedPartners.run(world, program)));
        String message = String.valueOf(failure.getMessage());
        assertTrue(message.contains(words) && (program.equals("lock") || message.contains(UNMATCHED)), message);
    }

    @ParameterizedTest
    @CsvSource({"SHM", "TCP"})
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

    @Test
    void aTimerThatIsOlderThanAJobOfThreadsMayCancel() {
        CompletableFuture.runAsync(() -> {}, CompletableFuture.delayedExecutor(1, TimeUnit.MILLISECONDS))
                .join();
        assertDoesNotThrow(() -> Mpi.runThreads(2, world -> FinishedPartners.run(world, "timer cancels")));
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
