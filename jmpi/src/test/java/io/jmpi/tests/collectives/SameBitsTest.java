package io.jmpi.tests.collectives;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Datatype;
import io.jmpi.Mpi;
import io.jmpi.Op;
import java.lang.foreign.Arena;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** An allreduce gives every rank the same bits, from operands whose order and whose compiler would show. */
@Timeout(120)
class SameBitsTest {
    private static final double[] ODD = {0.0, -0.0, Double.POSITIVE_INFINITY, Double.NEGATIVE_INFINITY, 0.1};

    static List<String> algorithms() {
        return Operation.ALLREDUCE.algorithms();
    }

    @ParameterizedTest
    @MethodSource("algorithms")
    void withEachAlgorithm(String algorithm) {
        for (int ranks : new int[] {2, 5}) {
            Mpi.runThreads(ranks, Map.of("jmpi.collective.allreduce", algorithm), SameBitsTest::checkAll);
        }
    }

    static void checkAll(Comm world) {
        int rank = world.rank();
        Random random = new Random(rank);
        // It stands for code that each rank's JIT has compiled in another way.
        Op<double[]> wayward = Op.ofDoubles((a, b) -> Math.nextUp(a + b) + rank).commutative();
        for (int count : new int[] {2, 30, 300}) {
            for (Op<? super double[]> op : List.<Op<? super double[]>>of(Op.SUM, Op.PROD, Op.MIN, Op.MAX, wayward)) {
                double[] mine = operands(random, count);
                check(world, Buf.of(mine), Buf.of(new double[count]), op);
                check(world, Buf.of(mine), Buf.of(Arena.ofAuto().allocate(8L * count), Datatype.DOUBLE), op);
            }
            double[] wide = operands(random, count);
            float[] floats = new float[count];
            for (int i = 0; i < count; i++) {
                floats[i] = (float) wide[i];
            }
            for (Op<Object> op : List.of(Op.SUM, Op.PROD, Op.MIN, Op.MAX)) {
                check(world, Buf.of(floats), Buf.of(new float[count]), op);
            }
            Datatype<double[]> pair = Datatype.DOUBLE.contiguous(2);
            for (Op<Object> op : List.of(Op.MINLOC, Op.MAXLOC)) {
                check(
                        world,
                        Buf.of(wide).as(pair, 0, count / 2),
                        Buf.of(new double[count]).as(pair, 0, count / 2),
                        op);
            }
        }
        double[] one = {rank == 0 ? -0.0 : 0.0, rank == 1 ? Double.longBitsToDouble(-1) : 1};
        world.allreduce(Buf.of(one), Op.MIN);
        assertArrayEquals(new double[] {-0.0, Double.NaN}, one);
    }

    /** Half are quiet NaNs, of any sign and payload. */
    private static double[] operands(Random random, int count) {
        double[] values = new double[count];
        Arrays.setAll(
                values,
                _ -> random.nextBoolean()
                        ? Double.longBitsToDouble(random.nextLong() | 0x7ff8_0000_0000_0000L)
                        : ODD[random.nextInt(ODD.length)]);
        return values;
    }

    private static <A> void check(Comm world, Buf<A> mine, Buf<A> result, Op<? super A> op) {
        world.allreduce(mine, result, op);
        assertSameEverywhere(world, result, op);
        world.nonblocking().allreduce(mine, result, op).await();
        assertSameEverywhere(world, result, op);
        byte[] bytes = new byte[(int) mine.bytes()];
        mine.pack(Buf.of(bytes));
        result.unpack(Buf.of(bytes));
        Mode.PERSISTENT.run(
                world,
                () -> result.unpack(Buf.of(bytes)),
                () -> {},
                calls -> calls.allreduce(result, op),
                () -> assertSameEverywhere(world, result, op));
    }

    private static void assertSameEverywhere(Comm world, Buf<?> result, Op<?> op) {
        byte[] own = new byte[(int) result.bytes()];
        result.pack(Buf.of(own));
        byte[] first = own.clone();
        world.bcast(Buf.of(first), 0);
        assertEquals(-1, Arrays.mismatch(first, own), () -> op + " on " + result + " differs from rank 0's at a byte");
    }
}
