package io.jmpi.tests.p2p;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.fail;

import io.jmpi.Mpi;
import io.jmpi.MpiException;
import io.jmpi.tests.support.Tasks;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The point-to-point tests again, under other settings. */
class SuiteTest {
    @ParameterizedTest
    @EnumSource(names = "DEFAULT", mode = EnumSource.Mode.EXCLUDE)
    @Timeout(120)
    void holdsOnThreads(Tuning tuning) {
        List<String> started = new ArrayList<>();
        try {
            Mpi.runThreads(Suite.RANKS, tuning.settings(), world -> Suite.TESTS.run(world, started::add));
        } catch (MpiException e) {
            fail("failed after starting " + started, e);
        }
        assertEquals(Suite.TESTS.names(), started);
    }

    @Test
    void holdsBetweenJoinedSessionsOfOneJvm() throws Exception {
        Tasks.runJoined(Suite.RANKS, world -> Suite.TESTS.run(world, _ -> {}));
    }
}
