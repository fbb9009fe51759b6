package io.jmpi.tests.collectives;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import io.jmpi.Buf;
import io.jmpi.Mpi;
import io.jmpi.PersistentRequest;
import java.util.Arrays;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** The paths that only long schedules and long copies take. */
@Timeout(60)
class LongSchedulesTest {
    /** It lets go of its steps after each run. */
    @Test
    void aScheduleOfManyStepsRunsAgain() {
        Mpi.runThreads(3, Map.of("jmpi.collective.bcast", "chain", "jmpi.collective.piece", "8"), world -> {
            int[] data = new int[1000];
            try (PersistentRequest persistent = world.persistent().bcast(Buf.of(data), 0)) {
                for (int round = 1; round <= 4; round++) {
                    int factor = round;
                    Arrays.setAll(data, i -> world.rank() == 0 ? i * factor : -1);
                    if (round % 2 == 0) {
                        world.bcast(Buf.of(data), 0);
                    } else {
                        persistent.start();
                        persistent.await();
                    }
                    assertArrayEquals(
                            IntStream.range(0, data.length).map(i -> i * factor).toArray(), data);
                }
            }
        });
    }

    /** They run outside the engine's lock. */
    @Test
    void longStridedCopiesPlaceEveryBlock() {
        int ranks = 7;
        int count = 5000;
        Mpi.runThreads(ranks, Map.of("jmpi.collective.alltoall", "bruck"), world -> {
            int[] data = IntStream.range(0, ranks * count)
                    .map(i -> i * ranks + world.rank())
                    .toArray();
            world.alltoall(Buf.of(data));
            assertArrayEquals(
                    IntStream.range(0, data.length)
                            .map(i -> (world.rank() * count + i % count) * ranks + i / count)
                            .toArray(),
                    data);
        });
    }
}
