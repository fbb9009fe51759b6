package io.jmpi.tests.collectives;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Datatype;
import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.Op;
import io.jmpi.junit.MpiTest;
import java.lang.foreign.Arena;
import java.nio.IntBuffer;
import org.junit.jupiter.api.function.Executable;

/** Only rank 0 makes each bad call, so anything that it sent or counted would spoil the collective that follows. */
class BadArgumentsTest {
    @MpiTest(ranks = 3)
    void rootsOutsideTheCommunicator(Comm world) {
        for (int root : new int[] {-1, 3}) {
            refused(world, ErrorClass.ROOT, () -> world.bcast(ints(1), root));
            refused(world, ErrorClass.ROOT, () -> world.reduce(ints(1), Op.SUM, root));
            refused(world, ErrorClass.ROOT, () -> world.nonblocking().gather(ints(1), ints(3), root));
            refused(world, ErrorClass.ROOT, () -> world.persistent().scatter(ints(3), root));
        }
    }

    @MpiTest(ranks = 3)
    void countsThatDoNotFit(Comm world) {
        refused(world, ErrorClass.COUNT, () -> world.reduce(ints(2), ints(1), Op.SUM, 0));
        refused(world, ErrorClass.COUNT, () -> world.allreduce(ints(2), ints(1), Op.SUM));
        refused(world, ErrorClass.COUNT, () -> world.gather(ints(2), ints(5), 0));
        refused(world, ErrorClass.COUNT, () -> world.gather(ints(4), 0));
        refused(world, ErrorClass.COUNT, () -> world.scatter(ints(5), ints(2), 0));
        refused(world, ErrorClass.COUNT, () -> world.scatter(ints(4), 0));
        refused(world, ErrorClass.COUNT, () -> world.allgather(ints(2), ints(5)));
        refused(world, ErrorClass.COUNT, () -> world.nonblocking().allgather(ints(4)));
        refused(world, ErrorClass.COUNT, () -> world.alltoall(ints(6), ints(3)));
        refused(world, ErrorClass.COUNT, () -> world.persistent().alltoall(ints(4)));
    }

    @MpiTest(ranks = 3)
    void buffersThatCannotServe(Comm world) {
        refused(world, ErrorClass.BUFFER, () -> world.reduce(ints(1), null, Op.SUM, 0));
        refused(world, ErrorClass.BUFFER, () -> world.gather(ints(1), null, 0));
        refused(world, ErrorClass.BUFFER, () -> world.scatter(null, ints(1), 0));

        Buf<int[]> readOnly = Buf.of(IntBuffer.allocate(3).asReadOnlyBuffer());
        refused(world, ErrorClass.BUFFER, () -> world.bcast(readOnly, 1));
        refused(world, ErrorClass.BUFFER, () -> world.allreduce(readOnly, Op.SUM));

        Buf<int[]> four = ints(4);
        refused(world, ErrorClass.BUFFER, () -> world.allreduce(four.slice(0, 3), four.slice(1, 3), Op.SUM));

        try (Arena arena = Arena.ofConfined()) {
            Buf<int[]> confined = Buf.of(arena.allocate(Integer.BYTES), Datatype.INT);
            refused(world, ErrorClass.BUFFER, () -> world.nonblocking().bcast(confined, 0));
            refused(world, ErrorClass.BUFFER, () -> world.persistent().allreduce(confined, Op.SUM));
        }
    }

    @MpiTest(ranks = 3)
    void undefinedOperatorsAndColours(Comm world) {
        refused(world, ErrorClass.OP, () -> world.allreduce(1.0, Op.BXOR));
        refused(world, ErrorClass.OP, () -> world.nonblocking().allreduce(true, Op.SUM));
        refused(world, ErrorClass.ARG, () -> world.split(-1, 0));
    }

    private static void refused(Comm world, ErrorClass expected, Executable call) {
        if (world.rank() == 0) {
            MpiException refusal = assertThrows(MpiException.class, call);
            assertEquals(expected, refusal.errorClass(), refusal.getMessage());
        }
        assertEquals(3, world.allreduce(world.rank(), Op.SUM));
    }

    private static Buf<int[]> ints(int count) {
        return Buf.of(new int[count]);
    }
}
