package io.jmpi.tests.p2p;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Request;
import io.jmpi.junit.MpiTest;
import java.util.Arrays;

/** Each takes about a second. If a call walked its queue, it would take ten thousand times the steps, and miss the deadline. */
class LongQueuesTest {
    private static final int MANY = 200_000;

    @MpiTest(ranks = 1, settings = "jmpi.unexpected-budget=1g")
    void wildcardsPassOverOtherMessagesInOrder(Comm world) {
        Comm other = world.dup();
        int[] one = new int[1];
        for (int i = 0; i < 3 * MANY; i++) {
            one[0] = i;
            (i < MANY ? other : world).send(one, 0, i / MANY);
        }
        for (int i = 0; i < MANY; i++) {
            world.recv(one, Comm.ANY_SOURCE, 2);
            assertEquals(2 * MANY + i, one[0]);
            world.recv(one, i % 2 == 0 ? 0 : Comm.ANY_SOURCE, Comm.ANY_TAG);
            assertEquals(MANY + i, one[0]);
        }
        assertTrue(world.tryProbe(Comm.ANY_SOURCE, Comm.ANY_TAG).isEmpty());
    }

    @MpiTest(ranks = 1)
    void requestsAreCancelledNewestFirst(Comm world) {
        Request[] all = new Request[MANY];
        Arrays.setAll(all, _ -> world.irecv(Buf.of(new int[1]), 0, 0));
        assertCancelled(all);
        Arrays.setAll(all, _ -> world.nonblocking().ssend(Buf.of(new int[1]), 0, 0));
        assertCancelled(all);
        assertTrue(world.tryProbe(0, 0).isEmpty());
    }

    private static void assertCancelled(Request[] all) {
        for (int i = all.length - 1; i >= 0; i--) {
            all[i].cancel();
        }
        for (Request request : all) {
            assertTrue(request.await().cancelled());
        }
    }
}
