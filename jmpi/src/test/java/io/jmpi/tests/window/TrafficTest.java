package io.jmpi.tests.window;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.Op;
import io.jmpi.Window;
import io.jmpi.junit.MpiTest;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;

/** How few messages a window over the program's own memory needs, and that holding accesses back changes no result. */
class TrafficTest {
    /** Beside what is counted, a rank may open a lane, return credit, or tell of a long wait. */
    private static final int STRAY_FRAMES = 6;

    private static long frames(Comm comm) {
        return comm.counters().get("shm.frames.sent");
    }

    @MpiTest(ranks = 3)
    void shortPutsRideWithTheFenceAndTheUnlock(Comm comm) {
        long[] own = new long[100];
        int next = (comm.rank() + 1) % 3;
        try (Window window = Window.create(comm, Buf.of(own))) {
            window.fence();
            long before = frames(comm);
            for (int i = 0; i < own.length; i++) {
                window.put(Buf.of(new long[] {i}), next, i);
            }
            window.fence();
            assertArrayEquals(LongStream.range(0, 100).toArray(), own);
            window.fence(Window.Promise.NO_SUCCEED);
            window.lock(next);
            for (int i = 0; i < own.length; i++) {
                window.accumulate(Buf.of(new long[] {i}), Op.SUM, next, i);
            }
            window.unlock(next);
            comm.barrier();
            assertArrayEquals(LongStream.range(0, 100).map(i -> 2 * i).toArray(), own);
            assertTrue(frames(comm) - before <= 3 + STRAY_FRAMES, frames(comm) - before + " frames");
        }
    }

    @MpiTest(ranks = 8)
    void insideAHostLockAllSendsNothing(Comm comm) {
        try (Window window = Window.create(comm, Buf.of(new long[1]))) {
            long before = frames(comm);
            for (int i = 0; i < 20; i++) {
                window.lockAll();
                window.unlockAll();
            }
            assertTrue(frames(comm) - before <= STRAY_FRAMES, frames(comm) - before + " frames");
        }
    }

    /** Some go at once, since they are long or fetch, or since the batch is full. */
    @MpiTest(ranks = 2)
    void oneOriginsUpdatesKeepTheirOrder(Comm comm) {
        Exposed.inEveryWay(comm, 400, exposed -> {
            Window window = exposed.window;
            int other = 1 - comm.rank();
            long[] fetched = new long[1];
            window.fence();
            for (int i = 1; i <= 700; i++) {
                long[] data = LongStream.range(0, i % 300 == 0 ? 400 : 1).toArray();
                data[0] = i;
                window.accumulate(Buf.of(data), Window.REPLACE, other, exposed.at(other, 0));
                if (i == 650) {
                    window.fetchAndOp(null, Buf.of(fetched), Window.NO_OP, other, exposed.at(other, 0));
                }
            }
            window.fence();
            assertEquals(650, fetched[0]);
            assertEquals(700, exposed.contents()[0]);
        });
    }

    @MpiTest(ranks = 2)
    void anotherThreadsUpdatesLandOnceOnOneSideOfAFence(Comm comm) {
        long[] own = new long[1];
        int other = 1 - comm.rank();
        try (Window window = Window.create(comm, Buf.of(own))) {
            window.fence();
            CompletableFuture<Void> updates = CompletableFuture.runAsync(() -> {
                for (int i = 0; i < 5000; i++) {
                    window.accumulate(Buf.of(new long[] {1}), Op.SUM, other, 0);
                }
            });
            do {
                window.fence();
            } while (!comm.allreduce(updates.isDone(), Op.LAND));
            updates.join();
            window.fence();
            assertEquals(5000, own[0]);
        }
    }

    /** It gets the last rank's lock at first, and must give that back for the other to go on. */
    @MpiTest(ranks = 3)
    void lockAllHoldsNoLaterLockWhileItWaits(Comm comm) throws InterruptedException {
        try (Window window = Window.create(comm, Buf.of(new long[1]))) {
            if (comm.rank() == 1) {
                window.lock(1);
                comm.barrier();
                Thread.sleep(100);
                window.lock(2);
                window.put(Buf.of(new long[] {7}), 2, 0);
                window.unlock(2);
                window.unlock(1);
            } else {
                comm.barrier();
                window.lockAll();
                assertEquals(7, window.fetchAndOpLong(0, Window.NO_OP, 2, 0));
                window.unlockAll();
            }
        }
    }

    @MpiTest(ranks = 3)
    void onlyTheOriginHearsOfAPutThatRodeInVain(Comm comm) {
        try (Window window = Window.dynamic(comm)) {
            window.fence();
            if (comm.rank() == 1) {
                window.put(Buf.of(new long[1]), 2, 4096);
                MpiException refusal = assertThrows(MpiException.class, window::fence);
                assertEquals(ErrorClass.RMA_RANGE, refusal.errorClass());
                assertEquals(2, refusal.peer().orElseThrow());
            } else {
                window.fence();
            }
            window.fence();
        }
    }
}
