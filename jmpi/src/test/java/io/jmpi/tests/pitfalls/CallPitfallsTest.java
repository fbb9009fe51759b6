package io.jmpi.tests.pitfalls;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Datatype;
import io.jmpi.Mpi;
import io.jmpi.MpiSession;
import io.jmpi.Op;
import io.jmpi.junit.MpiTest;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Calls that give wrong results or hang in other MPI libraries. */
class CallPitfallsTest {
    @MpiTest
    void bigEndianBuffersAddUp(Comm world) {
        ByteBuffer bytes =
                ByteBuffer.allocateDirect(8).order(ByteOrder.BIG_ENDIAN).putDouble(0, 1.5);
        world.allreduce(Buf.of(bytes, Datatype.DOUBLE, 0, 1), Op.SUM);
        assertEquals(3, bytes.getDouble(0));
        world.allreduce(Buf.of(bytes.asDoubleBuffer()), Op.SUM);
        assertEquals(6, bytes.getDouble(0));
    }

    @MpiTest(ranks = 3)
    void reduceTakesDifferentOffsetsAndNoResultOffTheRoot(Comm world) {
        int[] data = {-1, -1, world.rank(), 10};
        int[] result = {-1, -1, -1, -1};
        boolean root = world.rank() == 1;
        world.reduce(Buf.of(data).slice(2, 2), root ? Buf.of(result).slice(1, 2) : null, Op.SUM, 1);
        assertArrayEquals(root ? new int[] {-1, 3, 30, -1} : new int[] {-1, -1, -1, -1}, result);
    }

    /** Counts then differ between ranks, which must not make them choose different algorithms. */
    @MpiTest(ranks = 4)
    void allgathervTakesDifferentTypesOfOneSignature(Comm world) {
        for (int unit : new int[] {2, 40_000}) {
            int[] own = new int[unit * (world.rank() + 1)];
            Arrays.setAll(own, i -> unit * world.rank() * (world.rank() + 1) / 2 + i);
            int[] all = new int[10 * unit];
            int group = world.rank() % 2 == 0 ? 1 : unit;
            int scale = unit / group;
            world.allgatherv(
                    Buf.of(own),
                    Buf.of(all)
                            .as(Datatype.INT.contiguous(group), 0, 10L * scale)
                            .blocks(new int[] {scale, 2 * scale, 3 * scale, 4 * scale}));
            assertArrayEquals(IntStream.range(0, all.length).toArray(), all);
        }
    }

    @Test
    void oneJvmWithoutALauncherJoinsAgainAndAgain() {
        for (int time = 1; time <= 3; time++) {
            try (MpiSession session = Mpi.init()) {
                assertEquals(time, session.world().allreduce(time, Op.SUM));
            }
        }
    }
}
