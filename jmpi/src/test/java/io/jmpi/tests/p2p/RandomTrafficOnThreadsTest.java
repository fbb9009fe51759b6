package io.jmpi.tests.p2p;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.jmpi.Comm;
import io.jmpi.junit.MpiTest;
import io.jmpi.tests.support.Requires;

/** Random traffic among ranks that are threads. */
class RandomTrafficOnThreadsTest {
    static final long SEED = Long.getLong("jmpitest.seed", 1);
    static final int MESSAGES = Requires.ALL ? 3000 : 300;

    @MpiTest(ranks = 3)
    void betweenThreads(Comm world) throws InterruptedException {
        assertEquals(3L * MESSAGES, RandomTraffic.run(world, SEED, MESSAGES, 4 << 20)[0]);
    }
}
