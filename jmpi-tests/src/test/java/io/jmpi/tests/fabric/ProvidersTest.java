package io.jmpi.tests.fabric;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.tests.p2p.RandomTraffic;
import io.jmpi.tests.support.Job;
import io.jmpi.tests.support.Outcome;
import io.jmpi.tests.support.Provider;
import io.jmpi.tests.support.Requires;
import io.jmpi.tests.support.TransportSuite;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The tests that hold on every transport, on the providers that need no device. {@link DevicesTest} has more. */
@Tag("process")
class ProvidersTest {
    /** None of them has a descriptor to sleep on. Without the helper's tick, sleeping on one is a hang. */
    @ParameterizedTest
    @EnumSource(mode = EnumSource.Mode.MATCH_NONE, names = "POSING.*")
    void carriesRandomTraffic(Provider provider) {
        Job job = Job.of(RandomTraffic.class, 2)
                .jvmOptions("-Dio.jmpi.tick=off", "-XX:TieredStopAtLevel=1")
                .args(1, 60, 1 << 20);
        Outcome outcome = provider.command(job).run().assertSuccess();
        assertTrue(outcome.stdout().contains("checked 120 messages"), outcome::toString);
        assertTrue(outcome.stdout().contains("fabric.provider." + provider.core() + "=1"), outcome::toString);
        if (provider.setting.endsWith("ofi_rxd")) {
            // Its reads can block a connection. The traffic has messages long enough to be read.
            long ranksThatReadNothing = outcome.stdout()
                    .lines()
                    .filter(line -> line.contains("fabric.bytes.pulled=0,"))
                    .count();
            assertEquals(2, ranksThatReadNothing, outcome::toString);
        }
    }

    @ParameterizedTest
    @MethodSource("everySuiteOnEveryProvider")
    void passes(Provider provider, TransportSuite suite, @TempDir Path folder) {
        Requires.longForms();
        Job job = Job.of(TransportSuite.OnProcesses.class, suite.ranks).args(folder, suite);
        Outcome outcome =
                provider.command(job).timeout(Duration.ofMinutes(10)).run().assertSuccess();
        assertTrue(outcome.stdout().contains(suite.verdict(provider.core())), outcome::toString);
    }

    static Stream<Arguments> everySuiteOnEveryProvider() {
        return Stream.of(Provider.values())
                .flatMap(provider -> Stream.of(TransportSuite.values()).map(suite -> Arguments.of(provider, suite)));
    }
}
