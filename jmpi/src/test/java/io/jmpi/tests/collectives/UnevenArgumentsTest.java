package io.jmpi.tests.collectives;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.jmpi.Blocks;
import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Datatype;
import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.Op;
import io.jmpi.junit.MpiTest;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.junit.jupiter.api.function.Executable;

/** Wrong and unusual arguments of the v forms, reduce-scatter and the scans. */
class UnevenArgumentsTest {
    private static final int[] ONES = {1, 1};

    @MpiTest(ranks = 2)
    void badArgumentsAreRefusedBeforeAnythingIsSent(Comm world) {
        Buf<int[]> one = Buf.of(new int[1]);
        Buf<int[]> four = Buf.of(new int[4]);
        Blocks<int[]> blocks = four.blocks(ONES);
        assertRefused(ErrorClass.COUNT, () -> four.blocks(new int[] {3, 2}));
        assertRefused(ErrorClass.COUNT, () -> four.blocks(new int[] {1, -1}));
        assertRefused(ErrorClass.COUNT, () -> four.blocks(ONES, new int[] {0}));
        assertRefused(ErrorClass.COUNT, () -> four.blocks(ONES, new int[] {0, 4}));
        assertRefused(ErrorClass.RANK, () -> blocks.block(2));
        assertRefused(ErrorClass.COUNT, () -> world.allgatherv(one, four.blocks(new int[] {1, 1, 1})));
        assertRefused(ErrorClass.COUNT, () -> world.allgatherv(one, four.blocks(new int[] {2, 2})));
        assertRefused(ErrorClass.BUFFER, () -> world.allgatherv(blocks.block(world.rank()), blocks));
        assertRefused(ErrorClass.BUFFER, () -> world.alltoallv(blocks, blocks));
        assertRefused(ErrorClass.BUFFER, () -> world.gatherv(one, null, world.rank()));
        assertRefused(ErrorClass.ROOT, () -> world.scatterv(blocks, one, 2));
        assertRefused(ErrorClass.ROOT, () -> world.gathered(one, -1));
        assertRefused(ErrorClass.ROOT, () -> world.nonblocking().broadcasted(one, Datatype.INT, 2));
        assertRefused(ErrorClass.COUNT, () -> world.reduceScatter(four, one, Op.SUM));
        assertRefused(ErrorClass.COUNT, () -> world.reduceScatter(Buf.of(new int[3]), Op.SUM));
        assertRefused(ErrorClass.COUNT, () -> world.reduceScatterv(four.blocks(ONES, new int[] {0, 2}), one, Op.SUM));
        assertRefused(ErrorClass.COUNT, () -> world.scan(four, one, Op.SUM));
        assertRefused(ErrorClass.OP, () -> world.exscan(Buf.of(new double[1]), Op.BXOR));
        assertArrayEquals(new int[2], world.nonblocking().allgathered(one).get().array());
    }

    @MpiTest(ranks = 2)
    void blockingCallsTakeConfinedSegments(Comm world) {
        int rank = world.rank();
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment memory = arena.allocateFrom(JAVA_INT, 10 + rank, -1, 20 + rank, 30 + rank);
            Buf<int[]> data = Buf.of(memory, Datatype.INT);
            Blocks<int[]> backwards = data.blocks(ONES, new int[] {2, 0});

            world.alltoallv(backwards);
            assertHolds(memory, rank == 0 ? new int[] {21, -1, 20, 30} : new int[] {11, -1, 10, 31});
            world.allgatherv(backwards);
            assertHolds(memory, 11, -1, 20, 30 + rank);
            world.reduceScatter(data, Op.SUM);
            assertHolds(memory, rank == 0 ? new int[] {22, -2, 20, 30} : new int[] {11, -1, 40, 61});
            world.scatterv(backwards, 0);
            assertHolds(memory, rank == 0 ? new int[] {22, -2, 20, 30} : new int[] {22, -1, 40, 61});
            world.scan(data, Op.SUM);
            assertHolds(memory, rank == 0 ? new int[] {22, -2, 20, 30} : new int[] {44, -3, 60, 91});
            assertArrayEquals(
                    new int[] {30, 91}, world.allgathered(data.slice(3, 1)).array());

            assertRefused(ErrorClass.BUFFER, () -> world.nonblocking().allgatherv(backwards));
            assertRefused(ErrorClass.BUFFER, () -> world.nonblocking().allgathered(data));
            assertRefused(ErrorClass.BUFFER, () -> world.persistent().scan(data, Op.SUM));
            assertEquals(2, world.nonblocking().allreduce(1, Op.SUM).get());
        }
    }

    private static void assertHolds(MemorySegment memory, int... expected) {
        assertArrayEquals(expected, memory.toArray(JAVA_INT));
    }

    private static void assertRefused(ErrorClass expected, Executable call) {
        MpiException refusal = assertThrows(MpiException.class, call);
        assertEquals(expected, refusal.errorClass(), refusal::getMessage);
    }
}
