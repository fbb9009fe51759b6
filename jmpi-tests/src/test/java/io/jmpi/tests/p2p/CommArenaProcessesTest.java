package io.jmpi.tests.p2p;

import static io.jmpi.tests.p2p.CommArenaTest.assertCloseWaits;

import io.jmpi.Comm;
import io.jmpi.junit.MpiTest;
import org.junit.jupiter.api.Tag;

/** The close of an arena waits for a send to another process. */
@Tag("process")
class CommArenaProcessesTest {
    @MpiTest(fork = true)
    void closeWaitsForASingleCopy(Comm world) throws Exception {
        assertCloseWaits(world);
    }
}
