package io.jmpi.tests.progress;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Comm;
import io.jmpi.Mpi;
import io.jmpi.tests.support.Job;
import io.jmpi.tests.support.Outcome;
import io.jmpi.tests.support.Requires;
import io.jmpi.tests.support.Transport;
import java.time.Duration;
import java.util.concurrent.FutureTask;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class IdleTest {
    private static final double LIMIT = 0.02;

    @ParameterizedTest
    @CsvSource({"SHM", "TCP"})
    void blockedRankUsesUnderTwoPercentOfACore(Transport transport) {
        Outcome outcome = Job.of(Blocked.class, 2)
                .transport(transport)
                .args(Requires.ALL ? 10 : 2)
                .run()
                .assertSuccess();
        double[] shares =
                outcome.stdout().lines().mapToDouble(Double::parseDouble).toArray();
        IO.println("shares of a core on " + transport + ": "
                + outcome.stdout().lines().toList());
        assertEquals(2, shares.length, outcome::toString);
        assertTrue(shares[0] < LIMIT && shares[1] < LIMIT, outcome::toString);
    }

    /** Rank 0 blocks in a receive and rank 1 in a barrier. Each prints the share of a core that its process used. */
    static final class Blocked {
        /** The JIT may still be at work in the first windows. A wait that polls is over the limit in all. */
        private static final int WINDOWS = 5;

        private Blocked() {}

        static void main(String[] args) {
            Mpi.run(world -> run(world, Duration.ofSeconds(Long.parseLong(args[0]))));
        }

        private static void run(Comm world, Duration window) throws Exception {
            world.barrier();
            Runnable call = world.rank() == 0 ? () -> world.recv(new byte[1 << 21], 1, 0) : world::barrier;
            FutureTask<Boolean> blocked = new FutureTask<>(call, true);
            Thread.ofPlatform().daemon().start(blocked);
            assertTrue(processorTime().isPositive());
            Thread.sleep(300);
            double share = 1;
            for (int i = 0; i < WINDOWS && share >= LIMIT; i++) {
                Duration before = processorTime();
                Thread.sleep(window);
                share = (double) processorTime().minus(before).toNanos() / window.toNanos();
            }
            assertFalse(blocked.isDone());
            IO.println(share);

            // Neither releases the other before both have measured.
            world.send(new byte[0], 1 - world.rank(), 1);
            world.recv(new byte[0], 1 - world.rank(), 1);
            if (world.rank() == 0) {
                world.barrier();
            } else {
                world.send(new byte[1 << 21], 0, 0);
            }
            blocked.get();
        }

        private static Duration processorTime() {
            return ProcessHandle.current().info().totalCpuDuration().orElseThrow();
        }
    }
}
