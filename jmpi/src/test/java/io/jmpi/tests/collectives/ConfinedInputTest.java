package io.jmpi.tests.collectives;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Datatype;
import io.jmpi.Request;
import io.jmpi.junit.MpiTest;
import java.lang.foreign.Arena;
import java.lang.foreign.ValueLayout;

class ConfinedInputTest {
    @MpiTest(ranks = 2)
    void aGapBetweenBlocksKeepsWhatArrivesDuringTheCall(Comm world) throws InterruptedException {
        try (Arena arena = Arena.ofConfined()) {
            Buf<int[]> own = Buf.of(arena.allocateFrom(ValueLayout.JAVA_INT, 1 + world.rank()), Datatype.INT);
            if (world.rank() == 1) {
                Thread.sleep(50);
                world.send(new int[] {7}, 0, 0);
                world.gatherv(own, null, 0);
                return;
            }
            int[] all = new int[3];
            Request gap = world.irecv(Buf.of(all).slice(1, 1), 1, 0);
            world.gatherv(own, Buf.of(all).blocks(new int[] {1, 1}, new int[] {0, 2}), 0);
            gap.await();
            assertArrayEquals(new int[] {1, 7, 2}, all);
        }
    }
}
