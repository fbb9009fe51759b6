package io.jmpi.tests.collectives;

import static io.jmpi.tests.support.Expectations.assertFails;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.ErrorClass;
import io.jmpi.Mpi;
import io.jmpi.MpiException;
import io.jmpi.Op;
import io.jmpi.RankBody;
import io.jmpi.junit.MpiTest;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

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
    @Test
    @Timeout(60)
    void aWrongCountOnOneRankFailsTheAllreduceOnAll() {
        AtomicInteger sums = new AtomicInteger();
        RankBody body = world -> {
            world.allreduce(Buf.of(new int[world.rank() == 0 ? 3 : 4]), Op.SUM);
            sums.incrementAndGet();
        };
        Map<String, String> pairs = Map.of("jmpi.collective.allreduce", "recursive-doubling");
        assertFails(ErrorClass.COUNT, "counts differ", () -> Mpi.runThreads(8, pairs, body));
        assertEquals(0, sums.get());
    }
}
