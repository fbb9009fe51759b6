package io.jmpi.tests.collectives;

import static io.jmpi.tests.support.Expectations.assertFails;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Buf;
import io.jmpi.CartComm;
import io.jmpi.Comm;
import io.jmpi.Datatype;
import io.jmpi.ErrorClass;
import io.jmpi.Intercomm;
import io.jmpi.Mpi;
import io.jmpi.MpiException;
import io.jmpi.Op;
import io.jmpi.PersistentRequest;
import io.jmpi.RankBody;
import io.jmpi.tests.support.Requires;
import io.jmpi.tests.support.SideBySide;
import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Collectives that disagree are errors with the checks off, and those that only look different are not. */
@Timeout(120)
class MismatchTest {
    private static final long FIRST_SEED = Long.getLong("jmpitest.seed", 0);

    record IntFirst(int a, float b) {}

    record FloatFirst(float a, int b) {}

    record TwoIntFirst(int a, float b, int c, float d) {}

    @Test
    @Timeout(1800)
    void oneRankDiffersInOneArgument() {
        SideBySide.run(6, seeds(Requires.ALL ? 3000 : 180).map(seed -> () -> {
            Mismatch job = Mismatch.of(seed);
            Mpi.runThreads(job.ranks(), world -> job.run(world, false));
            assertSays(job.toString(), job.ranks(), world -> job.run(world, true), job.aspect().words);
        }));
    }

    static Stream<Long> seeds(int count) {
        return LongStream.range(FIRST_SEED, FIRST_SEED + count).boxed();
    }

    private static void assertSays(String what, int ranks, RankBody body, String... words) {
        MpiException failure = assertThrows(MpiException.class, () -> Mpi.runThreads(ranks, body), what);
        for (String word : words) {
            assertTrue(String.valueOf(failure.getMessage()).contains(word), () -> what + ": " + failure);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2})
    void aSkippedBroadcastFailsTheJobByItsEnd(int skipper) {
        for (int later : new int[] {0, 1, 300}) {
            RankBody skip = world -> {
                for (int i = world.rank() == skipper ? 1 : 0; i <= later; i++) {
                    world.bcast(new int[100], (skipper + 1) % 3);
                }
            };
            assertSays(later + " later calls", 3, skip, "numbers of collectives differ");
        }
    }

    @Test
    void aDifferenceOutlivesItsCommunicator() {
        RankBody twoRoots = world -> {
            world.dup().bcastInt(1, world.rank());
            for (int i = 0; i < 40; i++) {
                world.dup().barrier();
                if (i % 20 == 0) {
                    System.gc();
                }
            }
        };
        assertSays("two roots", 2, twoRoots, "roots differ");
    }

    @Test
    void aSkippedStartFailsTheJobByItsEnd() {
        RankBody skip = world -> {
            PersistentRequest bcast = world.persistent().bcast(Buf.of(new int[1]), 0);
            for (int i = world.rank(); i < 2; i++) {
                bcast.start();
                bcast.await();
            }
        };
        assertSays("a start", 2, skip, "persistent starts");
    }

    @Test
    void catchingTheErrorDoesNotSaveTheJob() {
        RankBody caught = world ->
                assertFails(ErrorClass.OP, "SUM", () -> world.allreduce(1, world.rank() == 0 ? Op.SUM : Op.MAX));
        assertSays("caught", 2, caught, "operators differ");
    }

    @Test
    void aLoopOfTestsMeetsTheError() {
        RankBody noRoot = world -> {
            for (var bcast = world.nonblocking().bcast(Buf.of(new int[1]), 1 - world.rank()); !bcast.test(); ) {
                Thread.sleep(1);
            }
        };
        assertSays("no root", 2, noRoot, "roots differ");
    }

    @Test
    void theOtherFamiliesAreComparedToo() {
        assertSays("objects", 2, world -> world.bcastObject("", 1 - world.rank()), "roots differ");
        assertSays("inferred", 2, world -> world.allgathered(intsOrFloats(world.rank() == 0, 3)), "types differ");
        assertSays("records", 2, world -> world.bcast(recordOf(world.rank()), 0), "of another shape");
        assertSays(
                "commuting",
                2,
                world -> world.allreduce(Buf.of(new long[1]), ownOperator(world.rank() == 0)),
                "operators");
        RankBody neighbours = world -> {
            CartComm ring = CartComm.create(world, new int[] {2}, new boolean[] {true});
            if (world.rank() == 0) {
                ring.neighborhood().allgather(Buf.of(new int[1]), Buf.of(new int[2]));
            } else {
                ring.neighborhood().allgather(Buf.of(new float[1]), Buf.of(new float[2]));
            }
        };
        assertSays("neighbours", 2, neighbours, "types differ");
        RankBody groups = world -> {
            Intercomm inter =
                    Objects.requireNonNull(world.split(world.rank(), 0)).intercomm(0, world, 1 - world.rank(), 0);
            inter.allreduce(1, world.rank() == 0 ? Op.SUM : Op.MIN);
        };
        assertSays("groups", 2, groups, "operators differ");
    }

    private static Buf<?> intsOrFloats(boolean ints, int count) {
        return ints ? Buf.of(new int[count]) : Buf.of(new float[count]);
    }

    private static Buf<?> recordOf(int rank) {
        return rank == 0 ? Buf.of(new IntFirst[] {new IntFirst(1, 2)}) : Buf.of(new FloatFirst[1]);
    }

    private static Op<long[]> ownOperator(boolean commutes) {
        return commutes ? Op.ofLongs(Long::sum).commutative() : Op.ofLongs(Long::sum);
    }

    @Test
    void twoThreadsInCollectivesAreAnError() {
        RankBody twoThreads = world -> {
            if (world.rank() == 0) {
                Thread first = Thread.ofPlatform()
                        .daemon()
                        .uncaughtExceptionHandler((_, _) -> {})
                        .start(world::barrier);
                while (LockSupport.getBlocker(first) == null) {
                    Thread.sleep(1);
                }
                world.allreduce(1, Op.SUM);
            }
            world.recv(new int[1], 0, 0);
        };
        assertSays("threads", 2, twoThreads, "two threads of rank 0 are in collectives on one communicator");
    }

    /** Ranks in the middle of a tree pass on data whose type is not theirs. */
    @Test
    void bytesAgreeWithEveryTypeAlsoThroughOtherRanks() {
        Map<String, String> trees = Map.of("jmpi.collective.bcast", "binomial", "jmpi.collective.gather", "binomial");
        Mpi.runThreads(4, trees, world -> {
            int[] data = {world.rank() == 0 ? 7 : 0};
            MemorySegment memory = MemorySegment.ofArray(data);
            Datatype<?> type = world.rank() == 0 ? Datatype.BYTE : world.rank() == 2 ? Datatype.INT : Datatype.FLOAT;
            world.bcast(Buf.of(memory, type), 0);
            assertEquals(7, data[0]);
            int[] all = new int[4];
            if (world.rank() == 0) {
                world.gather(Buf.of(memory, Datatype.BYTE), Buf.of(MemorySegment.ofArray(all), Datatype.BYTE), 0);
                assertArrayEquals(new int[] {7, 7, 7, 7}, all);
            } else {
                world.gather(Buf.of(memory, type), null, 0);
            }
        });
        RankBody hidden = world -> {
            Datatype<?> type = world.rank() == 2 ? Datatype.BYTE : world.rank() == 3 ? Datatype.FLOAT : Datatype.INT;
            world.bcast(Buf.of(MemorySegment.ofArray(new int[1]), type), 0);
        };
        assertFails(ErrorClass.TYPE, "types differ", () -> Mpi.runThreads(4, trees, hidden));
    }

    @Test
    void onlyTheSequenceOfPrimitivesCounts() {
        Mpi.runThreads(3, MismatchTest::differInLooksOnly);
    }

    private static void differInLooksOnly(Comm world) {
        boolean first = world.rank() == 0;
        TwoIntFirst[] one = new TwoIntFirst[1];
        world.bcast(first ? Buf.of(new IntFirst[] {new IntFirst(1, 2), new IntFirst(3, 4)}) : Buf.of(one), 0);
        assertEquals(first ? null : new TwoIntFirst(1, 2, 3, 4), one[0]);
        world.bcast(intsOrFloats(first, 0), 0);
        world.allreduce(Buf.of(new long[1]), first ? Op.ofLongs(Long::sum) : Op.ofLongs((a, b) -> b + a));
        // Rank 0 gives nothing, so its type is not compared with the root's.
        if (first) {
            world.gatherv(Buf.of(new float[0]), null, 1);
        } else {
            world.gatherv(Buf.of(new int[2]), Buf.of(new int[4]).blocks(new int[] {0, 2, 2}), 1);
        }
    }
}
