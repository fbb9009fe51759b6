package io.jmpi.tests.p2p;

import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.junit.MpiTest;
import java.util.concurrent.Semaphore;

/** The ranks are threads that take turns outside jmpi, so that the sender never has a reason to poll. */
class CreditTest {
    private final Semaphore sent = new Semaphore(0);
    private final Semaphore received = new Semaphore(0);

    @MpiTest(settings = "jmpi.unexpected-budget=16k")
    void aRankThatOnlySendsGetsItsCreditBack(Comm world) throws InterruptedException {
        byte[] data = new byte[1000];
        for (int i = 0; i < 100; i++) {
            if (world.rank() == 0) {
                assertTrue(world.isend(Buf.of(data), 1, 0).test(), "message " + i + " waits for its receive");
                sent.release();
                received.acquire();
            } else {
                sent.acquire();
                world.recv(data, 0, 0);
                received.release();
            }
        }
    }
}
