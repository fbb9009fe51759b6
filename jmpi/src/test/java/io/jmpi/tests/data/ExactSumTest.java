package io.jmpi.tests.data;

import static org.junit.jupiter.api.Assertions.assertEquals;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Mpi;
import io.jmpi.junit.MpiTest;
import io.jmpi.tests.support.Requires;
import java.math.BigDecimal;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(120)
class ExactSumTest {
    /** Of like sizes, of all sizes, subnormal, near overflow, and cancelling. */
    private static double[] values(long seed) {
        Random random = new Random(seed);
        double[] values = new double[random.nextInt(random.nextBoolean() ? 20 : 12_000)];
        int kind = random.nextInt(5);
        for (int i = 0; i < values.length; i++) {
            values[i] = switch (kind) {
                case 0 -> random.nextDouble(1, 2);
                case 1 -> Math.scalb(random.nextDouble(-1, 1), random.nextInt(-1080, 1000));
                case 2 -> Double.MIN_VALUE * (random.nextLong() >> 12);
                case 3 -> Double.MAX_VALUE * random.nextDouble(-1, 1);
                default -> i % 3 == 2 ? -values[i - 2] : Math.scalb(random.nextGaussian(), i % 3 == 0 ? 200 : -60);
            };
        }
        return values;
    }

    private static double reference(double[] values) {
        return Arrays.stream(values)
                .mapToObj(BigDecimal::new)
                .reduce(BigDecimal.ZERO, BigDecimal::add)
                .doubleValue();
    }

    @Test
    void equalsBigDecimalsOnOneToEightRanks() {
        List<double[]> inputs = LongStream.range(0, Requires.ALL ? 400 : 30)
                .mapToObj(ExactSumTest::values)
                .toList();
        List<Double> expected = inputs.stream().map(ExactSumTest::reference).toList();
        for (int ranks = 1; ranks <= 8; ranks++) {
            Mpi.runThreads(
                    ranks,
                    world -> assertEquals(
                            expected,
                            inputs.stream()
                                    .map(all -> world.exactSum(shareOf(world, all)))
                                    .toList()));
        }
    }

    private static Buf<double[]> shareOf(Comm world, double[] all) {
        int count = Math.ceilDiv(all.length - world.rank(), world.size());
        return Buf.of(all).strided(count == 0 ? 0 : world.rank(), count, world.size());
    }

    @MpiTest(ranks = 3)
    void roundsOnceAndKnowsWhatIsNotFinite(Comm world) {
        double half = Math.ulp(1.0) / 2;
        double infinity = Double.POSITIVE_INFINITY;
        // The last of each row is the sum of the others.
        double[][] cases = {
            {0},
            {1, half, 1},
            {1, half, Double.MIN_VALUE, Math.nextUp(1.0)},
            {-1, -half, -half, -half, -1 - 4 * half},
            {Double.MAX_VALUE, Double.MAX_VALUE, -Double.MAX_VALUE, Double.MAX_VALUE},
            {Double.MAX_VALUE, Math.ulp(Double.MAX_VALUE) / 2, infinity},
            {-infinity, Double.MAX_VALUE, Double.MAX_VALUE, -infinity},
            {infinity, -infinity, Double.NaN},
            {1, Double.NaN, Double.NaN}
        };
        for (double[] row : cases) {
            // Long enough too for the other way of adding.
            for (int zeros : new int[] {0, 9000}) {
                double[] all = new double[zeros + row.length - 1];
                System.arraycopy(row, 0, all, zeros / 2, row.length - 1);
                assertEquals(row[row.length - 1], world.exactSum(shareOf(world, all)), Arrays.toString(row));
            }
        }
        double[] infinities = new double[2048];
        Arrays.fill(infinities, infinity);
        assertEquals(infinity, world.exactSum(Buf.of(infinities)));
    }
}
