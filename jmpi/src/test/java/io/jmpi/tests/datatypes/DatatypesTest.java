package io.jmpi.tests.datatypes;

import io.jmpi.Comm;
import io.jmpi.Mpi;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Runs all the checks in one job. */
class DatatypesTest {
    @Test
    @Timeout(120)
    void onThreads() {
        Mpi.runThreads(4, Checks::run);
    }

    @Test
    @Timeout(120)
    void inShortPieces() {
        Mpi.runThreads(3, Map.of("jmpi.shm.eager-limit", "16", "jmpi.shm.piece", "200"), Checks::run);
    }

    static final class Checks {
        private Checks() {}

        static void main() {
            Mpi.run(Checks::run);
        }

        static void run(Comm world) {
            new MessageChecks(world).run();
            for (int count : new int[] {3, 12_007}) {
                new CollectiveChecks(world, count).run();
                new ReductionChecks(world, count).run();
            }
            for (long seed = 0; seed < 60; seed++) {
                new Trial(seed).checkMessages(world);
            }
        }
    }
}
