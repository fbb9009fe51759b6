package io.jmpi.tests.window;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Datatype;
import io.jmpi.Group;
import io.jmpi.Op;
import io.jmpi.Window;
import io.jmpi.junit.MpiTest;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;

class EpochTest {
    @MpiTest(ranks = 3)
    void fencesCompleteEveryonesAccesses(Comm comm) {
        Exposed.inEveryWay(comm, 4, exposed -> {
            Window window = exposed.window;
            window.fence(Window.Promise.NO_PRECEDE);
            for (int round = 1; round <= 3; round++) {
                for (int target = 0; target < 3; target++) {
                    window.put(Buf.of(new long[] {10L * round + comm.rank()}), target, exposed.at(target, comm.rank()));
                    window.accumulate(Buf.of(new long[] {1}), Op.SUM, target, exposed.at(target, 3));
                }
                window.fence();
                long tens = 10L * round;
                assertArrayEquals(new long[] {tens, tens + 1, tens + 2, 3L * round}, exposed.contents());
                window.fence();
            }
        });
    }

    @MpiTest(ranks = 3)
    void anExposureEndsWhenItsOriginsComplete(Comm comm) {
        Exposed.inEveryWay(comm, 3, exposed -> {
            Window window = exposed.window;
            Group all = window.group();
            for (int round = 1; round <= 2; round++) {
                if (comm.rank() == 0) {
                    window.post(all.exclude(0));
                    assertFalse(window.test());
                    comm.barrier();
                    if (round == 1) {
                        window.await();
                    }
                    while (round == 2 && !window.test()) {
                        LockSupport.parkNanos(100_000);
                    }
                    assertArrayEquals(new long[] {0, round, 2L * round}, exposed.contents());
                } else {
                    window.start(all.include(0));
                    comm.barrier();
                    window.put(Buf.of(new long[] {(long) round * comm.rank()}), 0, exposed.at(0, comm.rank()));
                    window.complete();
                }
            }
        });
    }

    @MpiTest(ranks = 2)
    void aPassiveTargetMakesNoCall(Comm comm) {
        Exposed.inEveryWay(comm, 100_000, exposed -> {
            Window window = exposed.window;
            if (comm.rank() == 0) {
                long deadline = System.nanoTime() + Duration.ofSeconds(20).toNanos();
                while (exposed.contents()[0] != 1 && System.nanoTime() - deadline < 0) {
                    LockSupport.parkNanos(2_000_000);
                }
                assertEquals(1, exposed.contents()[0]);
                assertEquals(7, exposed.contents()[99_999]);
            } else {
                long[] data = new long[100_000];
                data[99_999] = 7;
                window.lock(0);
                window.put(Buf.of(data), 0, exposed.at(0, 0));
                window.flush(0);
                window.put(Buf.of(new long[] {1}), 0, exposed.at(0, 0));
                window.unlock(0);
            }
        });
    }

    @MpiTest(ranks = 3)
    void sharedPartsFollowEachOther(Comm comm) {
        try (Window window = Window.allocateShared(comm, comm.rank(), Datatype.INT)) {
            window.lockAll(Window.Promise.NO_CHECK);
            for (int i = 0; i < comm.rank(); i++) {
                window.memory().setAtIndex(JAVA_INT, i, 10 * comm.rank() + i);
            }
            window.sync();
            comm.barrier();
            window.sync();
            assertArrayEquals(new int[] {10, 20, 21}, window.sharedMemory().toArray(JAVA_INT));
            assertArrayEquals(new int[] {20, 21}, window.memory(2).toArray(JAVA_INT));
            window.unlockAll();
            window.setName("table");
            window.setInfo(Map.of("no_locks", "false"));
            assertEquals("table", window.name());
            assertEquals(Map.of("no_locks", "false"), window.info());
            assertEquals(Window.Kind.SHARED, window.kind());
            assertEquals(8, window.bytes(2));
            assertTrue(window.group().rank() == comm.rank() && window.unit(0) == 4);
        }
    }
}
