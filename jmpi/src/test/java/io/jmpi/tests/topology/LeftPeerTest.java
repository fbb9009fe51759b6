package io.jmpi.tests.topology;

import static io.jmpi.tests.support.Expectations.assertFails;

import io.jmpi.Buf;
import io.jmpi.CartComm;
import io.jmpi.Comm;
import io.jmpi.ErrorClass;
import io.jmpi.PartitionedRecv;
import io.jmpi.PartitionedSend;
import io.jmpi.junit.MpiTest;
import java.util.Objects;

/** Waiting for a rank that has finished is an error, not a hang. */
class LeftPeerTest {
    @MpiTest
    void aNeighbourThatNeverCalls(Comm world) {
        CartComm line = Objects.requireNonNull(CartComm.create(world, new int[] {2}, new boolean[] {false}));
        if (line.rank() == 0) {
            assertFails(
                    ErrorClass.PROC_ABORTED,
                    "finished",
                    () -> line.neighborhood().allgather(Buf.of(new int[1]), Buf.of(new int[2])));
        }
    }

    @MpiTest
    void aSenderThatNeverMakesItsRequestOrItsLastPartition(Comm world) {
        if (world.rank() == 0) {
            PartitionedSend send = PartitionedSend.create(world, Buf.of(new int[2]), 2, 1, 0);
            send.start();
            send.ready(0);
            return;
        }
        for (int tag = 0; tag < 2; tag++) {
            PartitionedRecv receive = PartitionedRecv.create(world, Buf.of(new int[2]), 2, 0, tag);
            receive.start();
            assertFails(ErrorClass.PROC_ABORTED, "finished", receive::await);
        }
    }
}
