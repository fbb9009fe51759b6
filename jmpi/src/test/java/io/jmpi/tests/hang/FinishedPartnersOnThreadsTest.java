package io.jmpi.tests.hang;

import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Mpi;
import io.jmpi.MpiException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A wait that only finished ranks could end is an error among ranks that are threads. */
@Timeout(150)
class FinishedPartnersOnThreadsTest {
    static final String UNMATCHED = "Unmatched: message of 12 bytes from rank 1, tag 5";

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

    @Test
    void aTimerThatIsOlderThanAJobOfThreadsMayCancel() {
        CompletableFuture.runAsync(() -> {}, CompletableFuture.delayedExecutor(1, TimeUnit.MILLISECONDS))
                .join();
        assertDoesNotThrow(() -> Mpi.runThreads(2, world -> FinishedPartners.run(world, "timer cancels")));
    }
}
