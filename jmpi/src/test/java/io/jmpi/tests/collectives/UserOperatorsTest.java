package io.jmpi.tests.collectives;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Datatype;
import io.jmpi.ErrorClass;
import io.jmpi.Mpi;
import io.jmpi.MpiException;
import io.jmpi.Op;
import io.jmpi.junit.MpiTest;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class UserOperatorsTest {
    @MpiTest(ranks = 5)
    void lambdasOfEachTypeCombineInRankOrder(Comm world) {
        int rank = world.rank();
        assertEquals(10L, world.allreduce(10L + rank, Op.ofLongs((left, _) -> left)));
        assertEquals(4.5, world.allreduce(rank + 0.5, Op.ofDoubles((_, right) -> right)));
        short[] data = {(short) rank, (short) -rank};
        world.allreduce(Buf.of(data), Op.of(Datatype.SHORT, (left, right, count) -> {
            for (int i = 0; i < count; i++) {
                right[i] = left[i] != 0 ? left[i] : right[i];
            }
        }));
        assertArrayEquals(new short[] {1, -1}, data);
    }

    @MpiTest(ranks = 2)
    void anOperatorOfAnotherTypeIsRefused(Comm world) {
        MpiException refusal = assertThrows(MpiException.class, () -> world.allreduce(1.0, Op.ofInts(Integer::sum)));
        assertEquals(ErrorClass.OP, refusal.errorClass());
        assertEquals(2, world.allreduce(1, Op.SUM));
    }

    /** No rank may hang, or return a result that lacks a part. */
    @ParameterizedTest
    @CsvSource({"BLOCKING, 1", "BLOCKING, 500", "BLOCKING, 100000", "NONBLOCKING, 1", "PERSISTENT, 100000"})
    @Timeout(30)
    void anOperatorThatThrowsFailsTheCallAndLeavesTheCommunicatorUsable(Mode mode, int count) {
        ArithmeticException thrown = new ArithmeticException("overflow");
        Op<int[]> op = Op.ofInts((_, _) -> {
            throw thrown;
        });
        Mpi.runThreads(4, world -> {
            Buf<int[]> data = Buf.of(new int[count]);
            Throwable failure = assertThrows(
                    RuntimeException.class,
                    () -> mode.run(
                            world,
                            () -> {},
                            () -> world.allreduce(data, op),
                            ops -> ops.allreduce(data, op),
                            () -> {}));
            boolean namesCause = Stream.iterate(failure, Objects::nonNull, Throwable::getCause)
                    .anyMatch(thrown::equals);
            assertTrue(world.allreduce(namesCause, Op.LOR), failure::toString);
        });
    }
}
