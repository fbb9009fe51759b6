package io.jmpi.tests.topology;

import static io.jmpi.CartComm.balancedDims;
import static io.jmpi.tests.support.Expectations.assertFails;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.ErrorClass;
import java.util.Arrays;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

class BalancedDimsTest {
    @Test
    void givesTheStandardsExamples() {
        assertArrayEquals(new int[] {3, 2}, balancedDims(6, 0, 0));
        assertArrayEquals(new int[] {7, 1}, balancedDims(7, 0, 0));
        assertArrayEquals(new int[] {2, 3, 1}, balancedDims(6, 0, 3, 0));
        assertFails(ErrorClass.DIMS, "[0, 3, 0]", () -> balancedDims(7, 0, 3, 0));
    }

    @Test
    void keepsGivenLengthsAndRefusesImpossibleOnes() {
        int[] given = {2, 0};
        assertArrayEquals(new int[] {2, 6}, balancedDims(12, given));
        assertArrayEquals(new int[] {2, 0}, given);
        assertArrayEquals(new int[] {2, 6}, balancedDims(12, 2, 6));
        assertArrayEquals(new int[0], balancedDims(1));
        assertFails(ErrorClass.DIMS, "2 ranks", () -> balancedDims(2));
        assertFails(ErrorClass.DIMS, "[2, 3]", () -> balancedDims(12, 2, 3));
        assertFails(ErrorClass.DIMS, "-2", () -> balancedDims(12, -2, 0));
        assertFails(ErrorClass.DIMS, "0 ranks", () -> balancedDims(0, 0));
    }

    @Test
    void noFactoringIsCloser() {
        for (int ranks = 1; ranks <= 1300; ranks++) {
            for (int count = 1; count <= 5; count++) {
                int[] dims = assertFactors(ranks, count);
                assertEquals(leastSpread(ranks, count, ranks, 1), dims[0] - dims[count - 1], Arrays.toString(dims));
            }
        }
        assertArrayEquals(new int[] {22, 15, 14}, balancedDims(4620, 0, 0, 0));
    }

    @Test
    @Timeout(60)
    void takesAnyNumberOfRanks() {
        for (int ranks : new int[] {Integer.MAX_VALUE, 1 << 30, 2_095_133_040, 720_720 * 2971}) {
            for (int count : new int[] {2, 3, 7, 12, 40, 10_000}) {
                assertFactors(ranks, count);
            }
        }
    }

    private static int[] assertFactors(int ranks, int count) {
        int[] dims = balancedDims(ranks, new int[count]);
        assertEquals(count, dims.length);
        assertEquals(ranks, Arrays.stream(dims).reduce(1, Math::multiplyExact));
        for (int i = 1; i < count; i++) {
            assertTrue(dims[i - 1] >= dims[i]);
        }
        return dims;
    }

    /** Tries every ordered factoring. */
    private static int leastSpread(int rest, int count, int smallest, int largest) {
        if (count == 1) {
            return Math.max(largest, rest) - Math.min(smallest, rest);
        }
        int least = Integer.MAX_VALUE;
        for (int factor = 1; factor <= rest; factor++) {
            if (rest % factor == 0) {
                least = Math.min(
                        least,
                        leastSpread(rest / factor, count - 1, Math.min(smallest, factor), Math.max(largest, factor)));
            }
        }
        return least;
    }
}
