package io.jmpi.tests.profile;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Mpi;
import io.jmpi.MpiException;
import io.jmpi.MpiSession;
import io.jmpi.Op;
import io.jmpi.RankBody;
import io.jmpi.Rendezvous;
import io.jmpi.Request;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class TunedJobTest {
    @TempDir
    Path folder;

    private Path file() {
        return folder.resolve("tuned.profile");
    }

    private void tune(int ranks, Map<String, String> more, RankBody body) {
        Map<String, String> settings = new HashMap<>(more);
        settings.put("jmpi.tune", file().toString());
        Mpi.runThreads(ranks, settings, body);
    }

    private List<String> rules() throws IOException {
        return Files.readAllLines(file()).stream()
                .filter(line -> line.startsWith("jmpi."))
                .toList();
    }

    /** Sizes and roots change within a class, and blocking calls run beside one that is not. */
    private static void mixedCalls(Comm world) {
        int size = world.size();
        int rank = world.rank();
        for (int turn = 0; turn < 150; turn++) {
            int count = 20_000 + turn % 3;
            int root = turn % size;
            int shift = turn;
            long[] early = new long[count];
            Arrays.fill(early, turn);
            Request sum = world.nonblocking().allreduce(Buf.of(early), Op.SUM);
            long[] data = LongStream.range(0, count).map(i -> i + shift + rank).toArray();
            long[] total = new long[count];
            world.allreduce(Buf.of(data), Buf.of(total), Op.SUM);
            long ranks = size * (size - 1L) / 2;
            assertArrayEquals(
                    LongStream.range(0, count)
                            .map(i -> size * (i + shift) + ranks)
                            .toArray(),
                    total);
            world.bcast(Buf.of(data), root);
            assertArrayEquals(
                    LongStream.range(0, count).map(i -> i + shift + root).toArray(), data);
            sum.await();
            assertEquals((long) size * turn, early[count - 1]);
            int[] gathered = world.allgathered(
                            Buf.of(IntStream.range(0, rank).map(_ -> shift).toArray()))
                    .array();
            assertArrayEquals(IntStream.range(0, (int) ranks).map(_ -> shift).toArray(), gathered);
            int[] swapped =
                    IntStream.range(0, size).map(to -> shift + 100 * rank + to).toArray();
            world.alltoall(Buf.of(swapped));
            assertArrayEquals(
                    IntStream.range(0, size)
                            .map(from -> shift + 100 * from + rank)
                            .toArray(),
                    swapped);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"off", "on"})
    void resultsStayRightDuringTheTrialsAndWithTheProfile(String check) throws IOException {
        tune(3, Map.of("jmpi.check", check), TunedJobTest::mixedCalls);
        String text = Files.readString(file());
        assertTrue(text.contains("\njmpi.collective.allreduce[131073..262144][ranks 3][hosts 1] = "), text);
        assertTrue(text.contains("#   rabenseifner "), text);
        Mpi.runThreads(3, Map.of("jmpi.profile", file().toString()), TunedJobTest::mixedCalls);
    }

    /** The last rank is late, so that the calls matter however long the job took to start. */
    private static void lateBarriers(Comm comm) {
        for (int turn = 0; turn < 40; turn++) {
            LockSupport.parkNanos(comm.rank() == comm.size() - 1 ? 3_000_000 : 0);
            comm.barrier();
        }
    }

    @Test
    void ranksThatJoinWithNoLauncherAreTuned() throws IOException {
        Map<String, String> settings = Map.of("jmpi.tune", file().toString(), "jmpi.fabric.interface", "127.0.0.0/8");
        Mpi.runThreads(3, threads -> {
            Rendezvous rendezvous = mine -> threads.allgatherObjects(mine).toArray(String[]::new);
            try (MpiSession session = Mpi.join(threads.rank(), rendezvous, settings)) {
                lateBarriers(session.world());
            }
        });
        assertEquals(1, rules().size());
    }

    @Test
    void aCommunicatorWithoutRankZeroGetsItsRule() throws IOException {
        tune(4, Map.of(), world -> {
            try (Comm workers = world.split(world.rank() < 2 ? Comm.UNDEFINED : 0, 0)) {
                if (workers != null) {
                    lateBarriers(workers);
                }
            }
            world.barrier();
        });
        assertEquals(1, rules().size());
        assertTrue(
                rules().getFirst().startsWith("jmpi.collective.barrier[0][ranks 2][hosts 1] = "), rules().getFirst());
    }

    @ParameterizedTest
    @ValueSource(strings = {"off", "on"})
    void rankZeroMayEndWhileOthersStillRace(String check) {
        tune(3, Map.of("jmpi.check", check), world -> {
            try (Comm workers = world.split(world.rank() == 0 ? Comm.UNDEFINED : 0, 0)) {
                if (workers != null) {
                    lateBarriers(workers);
                }
            }
        });
        assertTrue(Files.exists(file()));
    }

    @Test
    void aFailedJobLeavesAnEarlierProfile() throws IOException {
        tune(2, Map.of(), TunedJobTest::lateBarriers);
        String earlier = Files.readString(file());
        assertThrows(MpiException.class, () -> tune(2, Map.of(), world -> world.bcast(new int[1], -7)));
        assertEquals(earlier, Files.readString(file()));
    }

    @Test
    void aForcedAlgorithmIsLeftAloneAndAnEarlierProfileReplaced() throws IOException {
        tune(2, Map.of(), TunedJobTest::lateBarriers);
        assertEquals(1, rules().size());
        tune(2, Map.of("jmpi.collective.barrier", "direct"), TunedJobTest::lateBarriers);
        assertEquals(List.of(), rules());
    }

    @Test
    void anotherFileIsNotReplaced() throws IOException {
        Files.writeString(file(), "format = 1\n");
        assertRefused(Map.of(), "is not from an earlier --tune");
        assertEquals("format = 1\n", Files.readString(file()));
    }

    @Test
    void itGoesNeitherWithSurvivingNorWithTracing() {
        assertRefused(Map.of("jmpi.survive", "on"), "cannot go with --survive");
        assertRefused(Map.of("jmpi.trace", folder.toString()), "cannot go with --trace");
    }

    private void assertRefused(Map<String, String> settings, String cause) {
        Exception refusal = assertThrows(MpiException.class, () -> tune(2, settings, Comm::barrier));
        assertTrue(refusal.getMessage().contains(cause), refusal.getMessage());
    }
}
