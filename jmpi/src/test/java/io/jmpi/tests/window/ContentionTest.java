package io.jmpi.tests.window;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Op;
import io.jmpi.Window;
import io.jmpi.junit.MpiTest;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Many origins on one place. */
class ContentionTest {
    @MpiTest(ranks = 8)
    void eightRanksDrawEachNumberOnce(Comm comm) {
        int each = 100;
        Exposed.inEveryWay(comm, 2, exposed -> {
            Window window = exposed.window;
            long[] drawn = new long[each];
            window.lockAll();
            for (int i = 0; i < each; i++) {
                window.fetchAndOp(Buf.of(new long[] {1}), Buf.of(drawn).slice(i, 1), Op.SUM, 0, exposed.at(0, 1));
                if (i % 10 == 0) {
                    window.flushLocal(0);
                }
            }
            window.unlockAll();
            long[] all = new long[each * comm.size()];
            comm.allgather(Buf.of(drawn), Buf.of(all));
            Arrays.sort(all);
            assertArrayEquals(LongStream.range(0, all.length).toArray(), all);
            assertArrayEquals(new long[] {0, comm.rank() == 0 ? all.length : 0}, exposed.contents());
        });
    }

    @MpiTest(ranks = 4)
    void swapsOfSeveralThreadsLoseNothing(Comm comm) {
        Exposed.inEveryWay(comm, 1, exposed -> {
            Window window = exposed.window;
            long at = exposed.at(0, 0);
            window.lockShared(0);
            IntStream.range(0, 20).parallel().forEach(i -> {
                long seen = 0;
                for (long old; (old = window.compareAndSwapLong(seen + 1, seen, 0, at)) != seen; ) {
                    seen = old;
                }
            });
            comm.barrier();
            assertEquals(20L * comm.size(), window.fetchAndOpLong(5, Window.NO_OP, 0, at));
            window.unlock(0);
        });
    }

    @MpiTest(ranks = 4)
    void exclusiveLocksShutOutWritersAndReaders(Comm comm) {
        int rounds = 6;
        Exposed.inEveryWay(comm, 2, exposed -> {
            Window window = exposed.window;
            long[] pair = new long[2];
            for (int round = 0; round < rounds; round++) {
                window.lock(0);
                window.rget(Buf.of(pair), 0, exposed.at(0, 0)).await();
                for (int half = 0; half < 2; half++) {
                    window.put(Buf.of(new long[] {pair[half] + 1}), 0, exposed.at(0, half));
                    window.flushAll();
                }
                window.unlock(0);
                window.lockShared(0);
                window.get(Buf.of(pair), 0, exposed.at(0, 0));
                window.unlock(0);
                assertEquals(pair[0], pair[1]);
            }
            comm.barrier();
            assertEquals(comm.rank() == 0 ? rounds * comm.size() : 0, exposed.contents()[0]);
        });
    }
}
