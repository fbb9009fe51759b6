package io.jmpi.tests.rdma;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Datatype;
import io.jmpi.Mpi;
import io.jmpi.MpiException;
import io.jmpi.Request;
import io.jmpi.Window;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/** The last rank dies amid puts, gets and long messages between all pairs. The others go on, and each prints "ok". */
final class RdmaSurvivors {
    private static final int LONGS = 1 << 17;

    private RdmaSurvivors() {}

    static void main() {
        Mpi.run(world -> {
            try (Arena arena = world.newArena()) {
                MemorySegment kept = arena.allocate(JAVA_LONG, LONGS);
                Window window = Window.allocate(world, (long) world.size() * LONGS, Datatype.LONG);
                MemorySegment part = window.memory();
                MpiException loss = assertThrows(MpiException.class, () -> {
                    window.lockAll();
                    for (int round = 0; ; round++) {
                        exchange(world, window, kept, round, round == 2 && world.rank() == world.size() - 1);
                    }
                });
                assertTrue(loss.isRecoverable(), loss::toString);
                world.revoke();
                assertTrue(assertThrows(MpiException.class, window::close).isRecoverable());
                assertFalse(part.scope().isAlive(), "the part has been freed");

                try (Comm rest = world.shrink();
                        Window again = Window.allocate(rest, (long) rest.size() * LONGS, Datatype.LONG)) {
                    assertEquals(world.size() - 1, rest.size());
                    long put = rest.counters().get("fabric.bytes.put");
                    again.lockAll();
                    exchange(rest, again, kept, 99, false);
                    again.unlockAll();
                    assertEquals(8L * LONGS * (rest.size() - 1), rest.counters().get("fabric.bytes.put") - put);
                }
            }
            IO.println("ok");
        });
    }

    private static void exchange(Comm comm, Window window, MemorySegment kept, int round, boolean dies) {
        long[] own = RdmaChecks.pattern(comm.rank(), round, LONGS);
        kept.copyFrom(MemorySegment.ofArray(own));
        long[][] received = new long[2 * comm.size()][LONGS];
        List<Request> requests = new ArrayList<>();
        for (int peer = 0; peer < comm.size(); peer++) {
            window.put(Buf.of(own), peer, (long) comm.rank() * LONGS);
            requests.add(comm.irecv(Buf.of(received[2 * peer]), peer, 0));
            requests.add(comm.irecv(Buf.of(received[2 * peer + 1]), peer, 1));
            requests.add(comm.isend(Buf.of(own), peer, 0));
            requests.add(comm.isend(Buf.of(kept, Datatype.LONG), peer, 1));
        }
        if (dies) {
            requests.getFirst().await();
            Runtime.getRuntime().halt(9);
        }
        window.flushAll();
        Request.awaitAll(requests.toArray(Request[]::new));
        for (int peer = 0; peer < comm.size(); peer++) {
            assertArrayEquals(RdmaChecks.pattern(peer, round, LONGS), received[2 * peer]);
            assertArrayEquals(received[2 * peer], received[2 * peer + 1]);
            window.rget(Buf.of(received[0]), peer, (long) comm.rank() * LONGS).await();
            assertArrayEquals(own, received[0]);
        }
    }
}
