package io.jmpi.tests.p2p;

import static io.jmpi.tests.p2p.RandomTrafficOnThreadsTest.MESSAGES;
import static io.jmpi.tests.p2p.RandomTrafficOnThreadsTest.SEED;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.tests.support.Job;
import io.jmpi.tests.support.Outcome;
import io.jmpi.tests.support.Requires;
import io.jmpi.tests.support.Transport;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Tag("process")
class RandomTrafficTest {
    @ParameterizedTest
    @EnumSource
    void everyByteArrivesInOrder(Transport transport) {
        Requires.longFormsIf(transport == Transport.SOCKETS || transport == Transport.SOCKETS_LIBFABRIC2);
        assertTraffic(Job.of(RandomTraffic.class, 3).transport(transport), 64 << 20);
    }

    @ParameterizedTest
    @EnumSource(names = "DEFAULT", mode = EnumSource.Mode.EXCLUDE)
    void onTheOtherPathsOfSharedMemory(Tuning tuning) {
        assertTraffic(Job.of(RandomTraffic.class, 3).transport(Transport.SHM).settings(tuning.settings()), 1 << 20);
    }

    /** Without the helper's tick, a lost wake-up is a hang. */
    @ParameterizedTest
    @EnumSource(names = {"SHM", "OWN_TCP", "TCP"})
    void noWakeUpIsLost(Transport transport) {
        assertTraffic(Job.of(RandomTraffic.class, 3).transport(transport).jvmOptions("-Dio.jmpi.tick=off"), 1 << 20);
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
