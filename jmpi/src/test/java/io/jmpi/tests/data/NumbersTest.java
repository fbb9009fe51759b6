package io.jmpi.tests.data;

import static io.jmpi.tests.support.Expectations.assertFails;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.BFloat16;
import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Datatype;
import io.jmpi.ErrorClass;
import io.jmpi.Intercomm;
import io.jmpi.Mpi;
import io.jmpi.Op;
import io.jmpi.PersistentRequest;
import io.jmpi.Request;
import io.jmpi.Window;
import io.jmpi.junit.MpiTest;
import java.lang.foreign.Arena;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Reductions of floats of 16 bits, of complex numbers and of unsigned integers. */
class NumbersTest {
    /** More than a block of the conversions, and than one piece of a message. */
    private static final int COUNT = 40_000;

    private record Half(Datatype<short[]> type, int limit) {
        short of(float value) {
            return type.equals(Datatype.FLOAT16) ? Float.floatToFloat16(value) : BFloat16.fromFloat(value);
        }

        short[] filled(int length, float value) {
            short[] all = new short[length];
            Arrays.fill(all, of(value));
            return all;
        }

        /** Adding 1 to the limit changes nothing in 16 bits, so a sum that is rounded at each step stays there. */
        Buf<short[]> operand(int rank, int length) {
            return Buf.of(filled(length, rank == 0 ? limit : 1)).as(type);
        }
    }

    private static final List<Half> HALVES =
            List.of(new Half(Datatype.FLOAT16, 2048), new Half(Datatype.BFLOAT16, 256));

    @MpiTest(ranks = 3)
    void halvesAreSummedAsFloatsInEveryMode(Comm world) {
        for (Half half : HALVES) {
            for (int count : new int[] {0, 1, COUNT}) {
                short[] sum = half.filled(count, half.limit + 2);
                short[] result = new short[count];
                Buf<short[]> into = Buf.of(result).as(half.type);
                world.allreduce(half.operand(world.rank(), count), into, Op.SUM);
                assertArrayEquals(sum, result);

                Arrays.fill(result, (short) 0);
                world.nonblocking()
                        .reduce(half.operand(world.rank(), count), into, Op.SUM, 1)
                        .await();
                assertArrayEquals(world.rank() == 1 ? sum : new short[count], result);

                try (PersistentRequest inPlace = world.persistent().allreduce(into, Op.SUM)) {
                    for (int round = 1; round <= 2; round++) {
                        Arrays.fill(result, half.of(round * (world.rank() == 0 ? half.limit : 1)));
                        inPlace.start();
                        inPlace.await();
                        assertArrayEquals(half.filled(count, round * (half.limit + 2)), result);
                    }
                }
            }
        }
    }

    @MpiTest(ranks = 3)
    void halvesAreScannedAndScattered(Comm world) {
        for (Half half : HALVES) {
            short[] result = half.filled(2, -7);
            world.exscan(half.operand(world.rank(), 2), Buf.of(result).as(half.type), Op.MAX);
            assertArrayEquals(half.filled(2, world.rank() == 0 ? -7 : half.limit), result);

            short[] all = half.filled(6, world.rank() == 0 ? half.limit : 1);
            short[] expected = all.clone();
            expected[2 * world.rank()] = half.of(half.limit + 2);
            world.reduceScatter(Buf.of(all).as(half.type).strided(0, 3, 2), Op.SUM);
            assertArrayEquals(expected, all);
        }
    }

    @MpiTest(ranks = 4)
    void halvesAreSummedAsFloatsBetweenGroups(Comm world) {
        Half half = HALVES.getLast();
        boolean alone = world.rank() == 3;
        try (Comm side = world.split(alone ? 1 : 0, 0);
                Intercomm both = side.intercomm(0, world, alone ? 0 : 3, 5)) {
            short[] result = new short[3];
            both.nonblocking()
                    .allreduce(half.operand(world.rank(), 3), Buf.of(result).as(half.type), Op.SUM)
                    .await();
            assertArrayEquals(half.filled(3, alone ? half.limit + 2 : 1), result);
        }
    }

    @MpiTest
    void theTwoHalvesAndShortsDoNotMatch(Comm world) {
        Buf<short[]> shorts = Buf.of(new short[2]);
        for (Datatype<short[]> wanted : List.of(Datatype.BFLOAT16, Datatype.SHORT)) {
            if (world.rank() == 0) {
                world.send(shorts.as(Datatype.FLOAT16), 1, 0);
            } else {
                assertFails(ErrorClass.TYPE, "float16", () -> world.recv(shorts.as(wanted), 0, 0));
            }
        }
        assertFails(ErrorClass.OP, "bfloat16", () -> world.allreduce(shorts.as(Datatype.BFLOAT16), Op.BOR));
    }

    @Test
    void bfloat16RoundsToTheNearestEven() {
        assertEquals(
                List.of(256f, 260f, 258f, Float.POSITIVE_INFINITY, -0f, Float.NaN),
                Stream.of(257f, 259f, 257.01f, Float.MAX_VALUE, -0f, Float.intBitsToFloat(0x7f800001))
                        .map(value -> BFloat16.toFloat(BFloat16.fromFloat(value)))
                        .toList());
    }

    @MpiTest(ranks = 3)
    void complexNumbersAddAndMultiply(Comm world) {
        // (k + i)(k + 2i)(k + 3i) = k^3 - 11k + (6k^2 - 6)i
        double[] doubles = new double[2 * COUNT];
        float[] floats = new float[2 * COUNT];
        for (int i = 0; i < doubles.length; i++) {
            doubles[i] = floats[i] = i % 2 == 0 ? i / 2 % 50 : world.rank() + 1;
        }
        double[] sums = new double[doubles.length];
        world.allreduce(
                Buf.of(doubles).as(Datatype.COMPLEX_DOUBLE), Buf.of(sums).as(Datatype.COMPLEX_DOUBLE), Op.SUM);
        world.allreduce(Buf.of(doubles).as(Datatype.COMPLEX_DOUBLE), Op.PROD);
        world.nonblocking()
                .allreduce(Buf.of(floats).as(Datatype.COMPLEX_FLOAT.contiguous(2)), Op.PROD)
                .await();
        for (int i = 0; i < doubles.length; i++) {
            int k = i / 2 % 50;
            assertEquals(i % 2 == 0 ? 3 * k : 6, sums[i]);
            assertEquals(i % 2 == 0 ? k * k * k - 11 * k : 6 * k * k - 6, doubles[i], 0);
            assertEquals(doubles[i], floats[i], 0);
        }
        assertFails(
                ErrorClass.OP,
                "complex double",
                () -> world.allreduce(Buf.of(sums).as(Datatype.COMPLEX_DOUBLE), Op.MAX));
    }

    @MpiTest(ranks = 3)
    void unsignedOperatorsPutNegativeNumbersOnTop(Comm world) {
        int own = new int[] {5, -1, Integer.MIN_VALUE}[world.rank()];
        assertEquals(5, world.allreduce(own, Op.MIN_UNSIGNED));
        assertEquals(-1L, world.allreduce((long) own, Op.MAX_UNSIGNED));
        byte[] bytes = {(byte) (100 * world.rank() + 20)};
        world.allreduce(Buf.of(bytes), Op.MAX_UNSIGNED);
        assertEquals((byte) 220, bytes[0]);
        assertFails(ErrorClass.OP, "MIN_UNSIGNED", () -> world.allreduce(1.0, Op.MIN_UNSIGNED));
    }

    @Test
    @Timeout(60)
    void ranksThatDisagreeOnTheKindOfNumberFail() {
        assertFails(
                ErrorClass.TYPE,
                "unsigned int",
                () -> Mpi.runThreads(2, world -> world.allreduce(1, world.rank() == 0 ? Op.MIN : Op.MIN_UNSIGNED)));
        assertFails(
                ErrorClass.TYPE,
                "complex double",
                () -> Mpi.runThreads(
                        2,
                        world -> world.allreduce(
                                Buf.of(new double[2]).as(world.rank() == 0 ? Datatype.DOUBLE : Datatype.COMPLEX_DOUBLE),
                                Op.PROD)));
    }

    @Test
    @Timeout(60)
    void ranksThatDisagreeOnTheHalfFail() {
        for (String check : List.of("off", "on")) {
            assertFails(
                    ErrorClass.TYPE,
                    "bfloat16",
                    () -> Mpi.runThreads(
                            2,
                            Map.of("jmpi.check", check),
                            world -> world.allreduce(HALVES.get(world.rank()).operand(1, 1), Op.SUM)));
        }
    }

    @MpiTest(ranks = 1)
    void aProductTakesComplexNumbersOnBothSidesOrOnNeither(Comm world) {
        Buf<double[]> plain = Buf.of(new double[2]);
        Buf<double[]> complex = Buf.of(new double[2]).as(Datatype.COMPLEX_DOUBLE);
        assertFails(ErrorClass.TYPE, "complex double", () -> world.allreduce(plain, complex, Op.PROD));
        assertFails(ErrorClass.TYPE, "complex double", () -> Op.PROD.reduce(complex, plain));
        try (Window window = Window.create(world, plain)) {
            window.lock(0);
            assertFails(
                    ErrorClass.TYPE,
                    "complex double",
                    () -> window.accumulate(complex, Op.PROD, 0, 0, 2, Datatype.DOUBLE));
        }
    }

    @MpiTest
    void anArenaWaitsForAReductionOfHalves(Comm world) throws InterruptedException {
        Thread.sleep(100L * world.rank());
        Request sum;
        try (Arena arena = world.newArena()) {
            sum = world.nonblocking().allreduce(Buf.of(arena.allocate(8), Datatype.FLOAT16), Op.SUM);
        }
        assertTrue(sum.test());
    }

    @MpiTest(ranks = 3)
    void windowsAccumulateThemAll(Comm world) {
        double[] complex = {1, 0};
        short[] halves = {0, 0};
        try (Window products = Window.create(world, Buf.of(complex));
                Window shorts = Window.create(world, Buf.of(halves))) {
            products.fence();
            shorts.fence();
            products.accumulate(Buf.of(new double[] {1, world.rank() + 1}).as(Datatype.COMPLEX_DOUBLE), Op.PROD, 0, 0);
            shorts.accumulate(Buf.of(new short[] {Float.floatToFloat16(0.5f)}).as(Datatype.FLOAT16), Op.SUM, 0, 0);
            shorts.accumulate(Buf.of(new short[] {(short) (1 - world.rank())}), Op.MAX_UNSIGNED, 0, 1);
            products.fence();
            shorts.fence();
            if (world.rank() == 0) {
                assertArrayEquals(new double[] {-10, 0}, complex, 0);
                assertArrayEquals(new short[] {Float.floatToFloat16(1.5f), -1}, halves);
            }
        }
    }
}
