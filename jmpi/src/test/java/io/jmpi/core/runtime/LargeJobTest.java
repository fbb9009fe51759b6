package io.jmpi.core.runtime;

import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.core.runtime.LargeJob.Figures;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class LargeJobTest {
    /** The arrays that have an entry for each rank of the job take this much for one, at most. */
    private static final int ROW_BYTES = 64;

    /** An allreduce has one more partner each time that the job doubles. */
    private static final int BYTES_PER_DOUBLING = 4096;

    private static final int MOST_REQUESTS_PER_RANK = 20;

    @Test
    void aRankCostsAboutTheSameInAJobOfEightTimesTheSize(@TempDir Path folder) throws IOException {
        LargeJob.run(32, true, folder); // loads the classes
        assertScales(LargeJob.run(64, true, folder), LargeJob.run(512, false, folder));
    }

    static void assertScales(Figures small, Figures large) {
        String both = small + " and " + large;
        int doublings = Integer.numberOfTrailingZeros(large.ranks() / small.ranks());
        long allowed = (long) ROW_BYTES * (large.ranks() - small.ranks()) + (long) BYTES_PER_DOUBLING * doublings;
        assertTrue(large.afterHalo() - small.afterHalo() <= allowed, both);
        for (Figures job : List.of(small, large)) {
            assertTrue(job.requests() + job.closingRequests() <= (long) MOST_REQUESTS_PER_RANK * job.ranks(), both);
            assertTrue(job.afterAlltoall() == 0 || job.bytesPerPeer() <= 1024, both);
        }
    }
}
