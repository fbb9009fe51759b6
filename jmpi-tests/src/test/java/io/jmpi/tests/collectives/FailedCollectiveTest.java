package io.jmpi.tests.collectives;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.Op;
import io.jmpi.junit.MpiTest;

class FailedCollectiveTest {
    @MpiTest(ranks = 2)
    void anErrorInAnOperatorIsReportedAtAnySize(Comm world) {
        Op<int[]> broken = Op.ofInts((_, _) -> {
            throw new StackOverflowError();
        });
        for (int count : new int[] {1, 1000}) {
            MpiException e = assertThrows(MpiException.class, () -> world.allreduce(Buf.of(new int[count]), broken));
            // A rank that does not run the operator hears that its peer has failed.
            assertTrue(world.allreduce(e.errorClass() == ErrorClass.OP, Op.LOR), e::toString);
        }
    }

    /** Some ranks never exchange a message with rank 0, and must still not return a sum. */
    @MpiTest(ranks = 8)
    void aWrongCountOnOneRankFailsTheAllreduceOnAll(Comm world) {
        Buf<int[]> data = Buf.of(new int[world.rank() == 0 ? 3 : 4]);
        assertThrows(MpiException.class, () -> world.allreduce(data, Op.SUM));
        assertEquals(8, world.allreduce(1, Op.SUM));
    }
}
