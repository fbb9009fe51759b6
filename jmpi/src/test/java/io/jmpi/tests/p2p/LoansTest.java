package io.jmpi.tests.p2p;

import static io.jmpi.tests.support.Expectations.pattern;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Message;
import io.jmpi.Request;
import io.jmpi.junit.MpiTest;
import java.util.List;
import java.util.stream.IntStream;

/** Jobs whose budget for unexpected messages is too small to be shared out evenly. Rank 0 receives. */
class LoansTest {
    private static final String BUDGET = "jmpi.unexpected-budget=1m";
    private static final int BUDGET_BYTES = 1 << 20;
    private static final int INTS = 5000;
    private static final int BYTES = INTS * Integer.BYTES;

    @MpiTest(ranks = 160)
    void neighboursInALargeJobSendBeforeTheyReceive(Comm world) {
        int ints = 60_000;
        int next = (world.rank() + 1) % world.size();
        int previous = (world.rank() + world.size() - 1) % world.size();
        int[] received = new int[ints];
        for (int round = 0; round < 2; round++) {
            world.send(pattern(world.rank() + round, ints), next, 0);
            world.send(pattern(world.rank() - round, ints), next, 0);
            world.recv(received, previous, 0);
            assertArrayEquals(pattern(previous + round, ints), received);
            world.recv(received, previous, 0);
            assertArrayEquals(pattern(previous - round, ints), received);
        }
    }

    @MpiTest(ranks = 8, settings = BUDGET)
    void aFloodStaysWithinTheBudgetAndBlocksNoOtherSender(Comm world) {
        int messages = 3 * BUDGET_BYTES / BYTES;
        List<Request> flood = world.rank() == 1 ? startSends(world, messages) : List.of();
        if (world.rank() == 1) {
            flood.get(BUDGET_BYTES / 5 / BYTES).await(); // past its even share
            world.ssend(Buf.of(new int[0]), 0, 1);
        } else if (world.rank() == 0) {
            world.recv(new int[0], 1, 1);
        }
        world.barrier();
        if (world.rank() == 2) {
            for (int i = 0; i < 6; i++) {
                world.send(pattern(i, INTS), 0, 0);
            }
        }
        world.barrier();
        long kept = flood.stream().filter(Request::test).count() * BYTES;
        assertTrue(kept <= BUDGET_BYTES - 6 * BYTES, () -> kept + " bytes have left");
        world.barrier();
        if (world.rank() == 0) {
            receive(world, 2, 6);
            receive(world, 1, messages);
        }
        flood.forEach(Request::await);
    }

    @MpiTest(ranks = 8, settings = BUDGET)
    void aSendThatFoundNoRoomEndsOnceOtherMessagesAreReceived(Comm world) {
        int messages = BUDGET_BYTES / BYTES;
        boolean floods = world.rank() > 1;
        List<Request> flood = floods ? startSends(world, messages) : List.of();
        if (floods) {
            world.ssend(Buf.of(new int[0]), 0, 1);
        }
        for (int peer = 2; peer < world.size() && world.rank() == 0; peer++) {
            world.recv(new int[0], peer, 1);
        }
        world.barrier();
        int[] late = pattern(7, 5 * INTS);
        Message claimed = null;
        if (world.rank() == 1) {
            Request send = world.isend(Buf.of(late), 0, 0);
            world.ssend(Buf.of(new int[0]), 0, 1);
            assertFalse(send.test());
            world.send(new int[0], 0, 2);
            send.await();
        } else if (world.rank() == 0) {
            world.recv(new int[0], 1, 1);
            world.recv(new int[0], 1, 2);
            claimed = world.claim(1, 0);
            for (int peer = 2; peer < world.size(); peer++) {
                receive(world, peer, messages);
            }
        }
        flood.forEach(Request::await);
        world.barrier();
        if (world.rank() == 0) {
            int[] received = new int[late.length];
            claimed.recv(Buf.of(received));
            assertArrayEquals(late, received);
        }
    }

    @MpiTest(ranks = 4, settings = BUDGET)
    void aClaimedMessageHasALoanToo(Comm world) {
        int[] data = pattern(1, 4 * INTS);
        if (world.rank() == 1) {
            world.recv(new int[0], 0, 2);
            world.send(data, 0, 0);
            world.send(new int[0], 0, 1);
        } else if (world.rank() == 0) {
            world.send(new int[0], 1, 2);
            Message claimed = world.claim(1, 0);
            world.recv(new int[0], 1, 1);
            int[] received = new int[data.length];
            claimed.recv(Buf.of(received));
            assertArrayEquals(data, received);
        }
    }

    /** The credit that can be handed out is enough for three such peers, so later ones get that of the earlier. */
    @MpiTest(ranks = 16, settings = BUDGET)
    void creditMovesToThePeersThatUseIt(Comm world) {
        for (int sender = 1; sender < world.size(); sender++) {
            long handshakes = 0;
            for (int round = 0; round < 300 && (world.rank() == 0 || world.rank() == sender); round++) {
                handshakes = round == 280 ? world.counters().get("handshakes") : handshakes;
                if (world.rank() == 0) {
                    world.recv(new int[INTS], sender, 0);
                    world.send(new int[0], sender, 0);
                } else {
                    world.send(new int[INTS], 0, 0);
                    world.recv(new int[0], 0, 0);
                }
            }
            if (world.rank() == sender) {
                assertEquals(handshakes, world.counters().get("handshakes"), "handshakes of the last rounds");
            }
            world.barrier();
        }
    }

    private static List<Request> startSends(Comm world, int messages) {
        return IntStream.range(0, messages)
                .mapToObj(i -> world.isend(Buf.of(pattern(i, INTS)), 0, 0))
                .toList();
    }

    private static void receive(Comm world, int source, int messages) {
        int[] received = new int[INTS];
        for (int i = 0; i < messages; i++) {
            world.recv(received, source, 0);
            assertArrayEquals(pattern(i, INTS), received);
        }
    }
}
