package io.jmpi.tests.window;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Datatype;
import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.Op;
import io.jmpi.Window;
import io.jmpi.junit.MpiTest;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import org.junit.jupiter.api.function.Executable;

class MisuseTest {
    private static void assertRefused(ErrorClass expected, Executable call) {
        MpiException refusal = assertThrows(MpiException.class, call);
        assertEquals(expected, refusal.errorClass(), refusal::getMessage);
    }

    @MpiTest(ranks = 2)
    void refusesAccessesOutsideTheMemory(Comm comm) {
        Exposed.inEveryWay(comm, 4, exposed -> {
            Window window = exposed.window;
            window.lockAll();
            for (int count : new int[] {2, 100_000}) {
                Buf<long[]> data = Buf.of(new long[count]);
                for (long at : new long[] {exposed.at(0, 3), -1, Long.MAX_VALUE, 1L << 61}) {
                    assertRefused(ErrorClass.RMA_RANGE, () -> {
                        window.put(data, 0, at);
                        window.flush(0);
                    });
                    assertRefused(ErrorClass.RMA_RANGE, () -> {
                        window.get(data, 0, at);
                        window.flush(0);
                    });
                }
            }
            assertRefused(ErrorClass.RMA_RANGE, () -> window.fetchAndOpLong(1, Op.SUM, 0, exposed.at(0, 4)));
            window.accumulate(Buf.of(new long[] {1}), Op.SUM, 0, exposed.at(0, 3));
            window.unlockAll();
            comm.barrier();
            assertArrayEquals(new long[] {0, 0, 0, comm.rank() == 0 ? 2 : 0}, exposed.contents());
        });
    }

    @MpiTest(ranks = 1)
    void refusesMemoryWhoseTypeMovesItsElements(Comm comm) {
        Datatype<long[]> swapped = Datatype.LONG.indexed(new long[] {1, 1}, new long[] {1, 0});
        Datatype<long[]> shifted = Datatype.LONG.indexed(new long[] {2}, new long[] {1});
        Buf<long[]> memory = Buf.of(new long[3]);
        assertRefused(ErrorClass.TYPE, () -> Window.create(comm, memory.as(swapped, 0, 1)));
        assertRefused(ErrorClass.TYPE, () -> Window.create(comm, memory.as(shifted, 0, 1)));
        Window.create(comm, memory.as(Datatype.LONG.contiguous(3), 0, 1)).free();
    }

    @MpiTest(ranks = 1)
    void refusesToWriteThroughATypeThatOverlapsItself(Comm comm) {
        Datatype<long[]> twice = Datatype.LONG.indexed(1, new long[] {1, 0, 1});
        try (Window window = Window.create(comm, Buf.of(new long[] {5, 6, 7}))) {
            long[] three = new long[3];
            window.lock(0);
            assertRefused(ErrorClass.TYPE, () -> window.put(Buf.of(three), 0, 0, 1, twice));
            assertRefused(ErrorClass.TYPE, () -> window.accumulate(Buf.of(three), Op.SUM, 0, 0, 1, twice));
            window.get(Buf.of(three), 0, 0, 1, twice);
            window.put(Buf.of(three), 0, 0, 1, Datatype.LONG.indexed(1, new long[] {1, 0, 2}));
            window.unlock(0);
            assertArrayEquals(new long[] {6, 5, 6}, three);
        }
    }

    @MpiTest(ranks = 2)
    void refusesCallsOutsideTheirEpoch(Comm comm) {
        Window window = Window.allocate(comm, 1, Datatype.LONG);
        Buf<long[]> one = Buf.of(new long[1]);
        assertRefused(ErrorClass.RMA_SYNC, () -> window.put(one, 0, 0));
        assertRefused(ErrorClass.RMA_SYNC, () -> window.flush(0));
        assertRefused(ErrorClass.RMA_SYNC, () -> window.unlock(0));
        assertRefused(ErrorClass.RMA_SYNC, window::unlockAll);
        assertRefused(ErrorClass.RMA_SYNC, window::complete);
        assertRefused(ErrorClass.RMA_SYNC, window::await);
        window.fence(Window.Promise.NO_SUCCEED);
        assertRefused(ErrorClass.RMA_SYNC, () -> window.get(one, 0, 0));
        window.lockShared(0);
        assertRefused(ErrorClass.RMA_SYNC, () -> window.put(one, 1, 0));
        assertRefused(ErrorClass.RMA_SYNC, () -> window.lock(0));
        assertRefused(ErrorClass.RMA_SYNC, window::lockAll);
        assertRefused(ErrorClass.RMA_SYNC, window::fence);
        assertRefused(ErrorClass.RMA_SYNC, window::free);
        assertRefused(ErrorClass.RANK, () -> window.put(one, 2, 0));
        assertRefused(ErrorClass.OP, () -> window.accumulate(one, Op.ofLongs(Long::sum), 0, 0));
        assertRefused(ErrorClass.OP, () -> window.accumulate(Buf.of(new double[1]), Op.BOR, 0, 0));
        assertRefused(ErrorClass.TYPE, () -> window.put(one, 0, 0, 1, Datatype.DOUBLE));
        assertRefused(ErrorClass.COUNT, () -> window.put(one, 0, 0, 0, Datatype.LONG));
        assertRefused(ErrorClass.WIN, () -> window.attach(one));
        window.unlock(0);
        window.free();
        assertRefused(ErrorClass.WIN, window::fence);
    }

    @MpiTest(ranks = 2)
    void detachedMemoryIsOutOfReach(Comm comm) {
        try (Window window = Window.dynamic(comm)) {
            long at = window.attach(Buf.of(new long[] {5}));
            window.fence();
            assertEquals(5, window.fetchAndOpLong(0, Window.NO_OP, 0, comm.bcastLong(at, 0)));
            window.fence();
            window.detach(at);
            assertRefused(ErrorClass.ARG, () -> window.detach(at));
            window.fence();
            assertRefused(ErrorClass.RMA_RANGE, () -> window.fetchAndOpLong(0, Window.NO_OP, 0, comm.bcastLong(at, 0)));
        }
    }

    @MpiTest(ranks = 2)
    void paddedStructsAreExposedAsBytes(Comm comm) {
        Datatype<MemorySegment> pair = Datatype.pair(Datatype.DOUBLE, Datatype.INT);
        MemorySegment memory = Arena.ofAuto().allocate(64, 8);
        assertRefused(ErrorClass.TYPE, () -> Window.create(comm, Buf.of(memory, pair)));
        MemorySegment two = Arena.ofAuto().allocate(32, 8);
        two.set(ValueLayout.JAVA_DOUBLE, 16, 2.5);
        try (Window window = Window.create(comm, Buf.of(memory, Datatype.BYTE), 16)) {
            window.fence();
            window.put(Buf.of(two, pair), 1 - comm.rank(), 1);
            window.fence();
            assertEquals(2.5, memory.get(ValueLayout.JAVA_DOUBLE, 32));
        }
    }

    @MpiTest(ranks = 2)
    void closingReleasesLocks(Comm comm) {
        long[] memory = new long[1];
        try (Window window = Window.create(comm, Buf.of(memory))) {
            if (comm.rank() == 1) {
                window.lock(0);
            }
            comm.barrier();
            if (comm.rank() == 0) {
                window.lock(0);
                assertEquals(9, memory[0]);
                window.unlock(0);
            } else {
                window.put(Buf.of(new long[] {9}), 0, 0);
            }
        }
    }
}
