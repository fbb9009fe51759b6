package io.jmpi.tests.collectives;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.Op;
import io.jmpi.junit.MpiTest;
import java.lang.reflect.Array;
import java.util.List;
import java.util.Random;
import java.util.function.LongBinaryOperator;
import java.util.stream.IntStream;

class OperatorsTest {
    private record Rule(Op<Object> op, boolean onFloats, boolean onBooleans, LongBinaryOperator reference) {}

    private static final List<Rule> RULES = List.of(
            new Rule(Op.SUM, true, false, Long::sum),
            new Rule(Op.PROD, true, false, (a, b) -> a * b),
            new Rule(Op.MIN, true, false, Math::min),
            new Rule(Op.MAX, true, false, Math::max),
            new Rule(Op.LAND, false, true, (a, b) -> a != 0 && b != 0 ? 1 : 0),
            new Rule(Op.LOR, false, true, (a, b) -> a != 0 || b != 0 ? 1 : 0),
            new Rule(Op.LXOR, false, true, (a, b) -> (a != 0) != (b != 0) ? 1 : 0),
            new Rule(Op.BAND, false, false, (a, b) -> a & b),
            new Rule(Op.BOR, false, false, (a, b) -> a | b),
            new Rule(Op.BXOR, false, false, (a, b) -> a ^ b));

    private static final List<Class<?>> TYPES = List.of(
            byte.class, boolean.class, char.class, short.class, int.class, long.class, float.class, double.class);

    @MpiTest(ranks = 3)
    void everyOperatorOnEveryTypeIsRightOrRefused(Comm world) {
        for (Rule rule : RULES) {
            for (Class<?> type : TYPES) {
                check(world, rule, type, 7);
                check(world, rule, type, 17_000);
            }
        }
    }

    @MpiTest(ranks = 4)
    void scalarsReturnTheirResult(Comm world) {
        int rank = world.rank();
        assertEquals(6, world.allreduce(rank, Op.SUM));
        assertEquals(15L << 40, world.allreduce(1L << (40 + rank), Op.BOR));
        assertEquals(-1.5f, world.allreduce(-0.5f * rank, Op.MIN));
        assertEquals(24.0, world.allreduce(rank + 1.0, Op.PROD));
        assertTrue(world.allreduce(rank == 2, Op.LOR));
        assertEquals(Double.NaN, world.allreduce(rank == 1 ? Double.NaN : rank, Op.MAX));

        assertEquals(3, world.nonblocking().allreduce(rank, Op.MAX).get());
        assertEquals(6L, world.nonblocking().allreduce((long) rank, Op.SUM).get());
        assertEquals(3f, world.nonblocking().allreduce(0.5f * rank, Op.SUM).get());
        assertEquals(1.0, world.nonblocking().allreduce(rank + 1.0, Op.MIN).get());
        assertFalse(world.nonblocking().allreduce(rank != 2, Op.LAND).get());
    }

    @MpiTest(ranks = 7)
    void roundedSumsHaveTheSameBitsOnEveryRank(Comm world) {
        for (int count : new int[] {50, 20_001}) {
            double[] sums = new Random(world.rank()).doubles(count, -1e9, 1e9).toArray();
            world.allreduce(Buf.of(sums), Op.SUM);
            double[] first = sums.clone();
            world.bcast(first, 0);
            assertArrayEquals(first, sums);
        }
    }

    private static void check(Comm world, Rule rule, Class<?> type, int count) {
        Object data = Array.newInstance(type, count);
        Object expected = Array.newInstance(type, count);
        for (int i = 0; i < count; i++) {
            int index = i;
            set(data, i, value(world.rank(), i));
            set(
                    expected,
                    i,
                    IntStream.range(0, world.size())
                            .mapToLong(rank -> value(rank, index))
                            .reduce(rule.reference())
                            .orElseThrow());
        }
        String what = rule.op() + " on " + type;
        boolean defined = type == boolean.class
                ? rule.onBooleans()
                : rule.onFloats() || (type != float.class && type != double.class);
        if (defined) {
            world.allreduce(view(data), rule.op());
            assertArrayEquals(new Object[] {expected}, new Object[] {data}, what);
        } else {
            MpiException refusal = assertThrows(MpiException.class, () -> world.allreduce(view(data), rule.op()), what);
            assertEquals(ErrorClass.OP, refusal.errorClass());
        }
    }

    /** Small enough that three ranks' product is exact as a float, and large enough to wrap as a byte. */
    private static long value(int rank, int index) {
        return (index + rank) % (rank + 3) == 0 ? 0 : (index * (rank + 5) + rank) % 101;
    }

    private static void set(Object array, int i, long value) {
        switch (array) {
            case boolean[] a -> a[i] = value != 0;
            case byte[] a -> a[i] = (byte) value;
            case char[] a -> a[i] = (char) value;
            case short[] a -> a[i] = (short) value;
            case int[] a -> a[i] = (int) value;
            default -> Array.setLong(array, i, value);
        }
    }

    private static Buf<?> view(Object array) {
        return switch (array) {
            case boolean[] a -> Buf.of(a);
            case byte[] a -> Buf.of(a);
            case char[] a -> Buf.of(a);
            case short[] a -> Buf.of(a);
            case int[] a -> Buf.of(a);
            case long[] a -> Buf.of(a);
            case float[] a -> Buf.of(a);
            default -> Buf.of((double[]) array);
        };
    }
}
