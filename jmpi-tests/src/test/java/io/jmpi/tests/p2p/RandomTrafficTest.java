package io.jmpi.tests.p2p;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Comm;
import io.jmpi.junit.MpiTest;
import io.jmpi.tests.support.Job;
import io.jmpi.tests.support.Outcome;
import io.jmpi.tests.support.Requires;
import io.jmpi.tests.support.Transport;
import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class RandomTrafficTest {
    private static final long SEED = Long.getLong("jmpitest.seed", 1);
    private static final int MESSAGES = Requires.ALL ? 3000 : 300;

    @ParameterizedTest
    @EnumSource
    void everyByteArrivesInOrder(Transport transport) {
        assertTraffic(Job.of(RandomTraffic.class, 3).transport(transport), 64 << 20);
    }

    @ParameterizedTest
    @EnumSource(names = "DEFAULT", mode = EnumSource.Mode.EXCLUDE)
    void onTheOtherPathsOfSharedMemory(Tuning tuning) {
        assertTraffic(Job.of(RandomTraffic.class, 3).transport(Transport.SHM).settings(tuning.settings()), 1 << 20);
    }

    /** Without the helper's tick, a lost wake-up is a hang. */
    @ParameterizedTest
    @EnumSource(names = {"SHM", "TCP"})
    void noWakeUpIsLost(Transport transport) {
        assertTraffic(Job.of(RandomTraffic.class, 3).transport(transport).jvmOptions("-Dio.jmpi.tick=off"), 1 << 20);
    }

    @MpiTest(ranks = 3)
    void betweenThreads(Comm world) throws InterruptedException {
        assertEquals(3L * MESSAGES, RandomTraffic.run(world, SEED, MESSAGES, 4 << 20)[0]);
    }

    private static void assertTraffic(Job job, int largest) {
        Outcome outcome = job.args(SEED, MESSAGES, largest)
                .command()
                .timeout(Duration.ofSeconds(Requires.ALL ? 600 : 120))
                .run()
                .assertSuccess();
        assertTrue(outcome.stdout().contains("checked " + 3 * MESSAGES + " messages"), outcome::toString);
    }
}
