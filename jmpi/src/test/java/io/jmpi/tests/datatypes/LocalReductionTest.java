package io.jmpi.tests.datatypes;

import static io.jmpi.tests.support.Expectations.assertFails;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import io.jmpi.Buf;
import io.jmpi.ErrorClass;
import io.jmpi.Op;
import io.jmpi.tests.datatypes.ReductionChecks.Best;
import org.junit.jupiter.api.Test;

/** Reductions with no communicator, which still take the runtime's kernels. */
class LocalReductionTest {
    @Test
    void reducesLocally() {
        int[] right = {10, 20, 30};
        Op.SUM.reduce(Buf.of(new int[] {1, 2}), Buf.of(right).strided(0, 2, 2));
        assertArrayEquals(new int[] {11, 20, 32}, right);
        Op.ofInts((a, b) -> a - b).reduce(Buf.of(new int[3]), Buf.of(right));
        assertArrayEquals(new int[] {-11, -20, -32}, right);

        Best[] best = {new Best(1, 7), new Best(1, 7), new Best(1, 7)};
        Op.MINLOC.reduce(Buf.of(new Best[] {new Best(2, 0), new Best(1, 3), new Best(Double.NaN, 9)}), Buf.of(best));
        assertArrayEquals(new Best[] {new Best(1, 7), new Best(1, 3), new Best(Double.NaN, 9)}, best);

        assertFails(ErrorClass.OP, "MINLOC", () -> Op.MINLOC.reduce(Buf.of(new int[2]), Buf.of(new int[2])));
        assertFails(ErrorClass.COUNT, "8 and 12", () -> Op.SUM.reduce(Buf.of(new int[2]), Buf.of(right)));
    }
}
