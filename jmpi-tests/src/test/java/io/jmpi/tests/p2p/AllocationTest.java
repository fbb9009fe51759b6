package io.jmpi.tests.p2p;

import static org.junit.jupiter.api.Assertions.assertTrue;

import com.sun.management.ThreadMXBean;
import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Op;
import io.jmpi.PersistentRequest;
import io.jmpi.Request;
import io.jmpi.junit.MpiTest;
import java.lang.management.ManagementFactory;
import org.junit.jupiter.api.Tag;

/** Forked, so that the compiler has seen no other test's buffers and transports. */
@Tag("process")
class AllocationTest {
    private static final int ROUNDS = 10_000;
    private static final int STATUS_BYTES = 40;
    private static final int REQUEST_BYTES = 32;

    private final long[] outgoing = new long[2];
    private final long[] incoming = new long[2];

    @MpiTest(fork = true)
    void smallMessageAllocatesAtMostItsStatusOrRequest(Comm world) {
        int peer = 1 - world.rank();
        assertAllocates(world, "send and recv", STATUS_BYTES, () -> {
            world.send(outgoing, peer, 0);
            world.recv(incoming, peer, 0);
        });

        Buf<long[]> out = Buf.of(outgoing);
        Buf<long[]> in = Buf.of(incoming);
        assertAllocates(world, "isend and irecv", 2 * REQUEST_BYTES, () -> {
            Request receive = world.irecv(in, peer, 0);
            world.isend(out, peer, 0).await();
            receive.await();
        });

        try (PersistentRequest send = world.persistent().send(out, peer, 0);
                PersistentRequest receive = world.persistent().recv(in, peer, 0)) {
            assertAllocates(world, "a persistent restart", 0, () -> {
                receive.start();
                send.start();
                send.await();
                receive.await();
            });
        }
    }

    /** Repeats until the limit holds on both ranks, since code allocates more until it is compiled. */
    private static void assertAllocates(Comm world, String what, int limit, Runnable round) {
        ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long perRound = Long.MAX_VALUE;
        for (int attempt = 0; attempt < 40 && perRound > limit; attempt++) {
            long before = threads.getCurrentThreadAllocatedBytes();
            for (int i = 0; i < ROUNDS; i++) {
                round.run();
            }
            perRound = world.allreduce((threads.getCurrentThreadAllocatedBytes() - before) / ROUNDS, Op.MAX);
        }
        assertTrue(perRound <= limit, what + " allocates " + perRound + " bytes, not at most " + limit);
    }
}
