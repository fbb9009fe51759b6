package io.jmpi.tests.collectives;

import static io.jmpi.tests.collectives.MismatchTest.seeds;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Mpi;
import io.jmpi.tests.support.Job;
import io.jmpi.tests.support.Outcome;
import io.jmpi.tests.support.Requires;
import io.jmpi.tests.support.SideBySide;
import io.jmpi.tests.support.Transport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Collectives that disagree, between processes. */
@Timeout(120)
@Tag("process")
class MismatchProcessesTest {
    @ParameterizedTest
    @CsvSource({"SHM", "OWN_TCP", "TCP"})
    @Timeout(1800)
    void oneProcessDiffersInOneArgument(Transport transport) {
        Requires.longFormsIf(transport != Transport.SHM);
        SideBySide.run(2, seeds(Requires.ALL ? 120 : 6).map(seed -> () -> {
            Mismatch job = Mismatch.of(seed);
            Outcome outcome = Job.of(Mismatch.class, job.ranks())
                    .transport(transport)
                    .args(seed)
                    .run()
                    .assertFailure();
            assertTrue(outcome.stderr().contains(job.aspect().words), () -> job + "\n" + outcome);
        }));
    }

    /** The last rank makes no call at all, and is gone before the others make theirs. */
    @ParameterizedTest
    @CsvSource({"SHM", "OWN_TCP", "TCP"})
    void soItDoesIfItsRankHasNoOtherDealings(Transport transport) {
        Outcome outcome = Job.of(Skips.class, 3).transport(transport).run().assertFailure();
        assertTrue(
                outcome.stderr().matches("(?s).*(numbers of collectives differ|already finished).*"),
                outcome::toString);
    }

    static final class Skips {
        private Skips() {}

        static void main() {
            Mpi.run(world -> {
                if (world.rank() < 2) {
                    Thread.sleep(500);
                    world.bcastInt(1, 0);
                }
            });
        }
    }
}
