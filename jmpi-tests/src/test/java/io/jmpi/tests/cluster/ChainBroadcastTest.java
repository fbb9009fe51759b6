package io.jmpi.tests.cluster;

import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.tests.support.Job;
import io.jmpi.tests.support.Outcome;
import io.jmpi.tests.support.Transport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** On 4 ranks and with 8 pieces, a circuit has a handshake for each of 3 links, and a chain for each piece on them. */
@Tag("process")
class ChainBroadcastTest {
    @ParameterizedTest
    @CsvSource({"SHM, circuit, 3", "SHM, chain, 24", "TCP, circuit, 3", "TCP, chain, 24"})
    void handshakes(Transport transport, String algorithm, int expected) {
        Outcome outcome = Job.of(ChainBroadcastBenchmark.class, 4)
                .transport(transport)
                .setting("jmpi.collective.bcast", algorithm)
                .setting("jmpi.collective.piece", "128k")
                .args(1 << 20, 1, "bcast")
                .run()
                .assertSuccess();
        assertTrue(outcome.stdout().matches(algorithm + " .* " + expected + " handshakes\n"), outcome::toString);
    }
}
