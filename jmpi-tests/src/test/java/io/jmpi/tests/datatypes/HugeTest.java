package io.jmpi.tests.datatypes;

import static io.jmpi.Datatype.LONG;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.Mpi;
import io.jmpi.Status;
import io.jmpi.tests.support.Job;
import io.jmpi.tests.support.Transport;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Sizes and displacements past 2 GiB. The job needs a little over 3 GiB of memory. */
@Tag("process")
class HugeTest {
    private static final long BYTES = 3L << 30;
    private static final long WORDS = BYTES / Long.BYTES;

    /** Odd, so that a piece that lands a power of two away is noticed. */
    private static final int PERIOD = 1_000_003;

    @ParameterizedTest
    @EnumSource(names = {"SHM", "OWN_TCP", "TCP"})
    void aMessageOfThreeGibibytesAndAFarDisplacement(Transport transport) {
        Job.of(Ranks.class, 2).transport(transport).run().assertSuccess();
    }

    static final class Ranks {
        private Ranks() {}

        static void main() {
            Mpi.run(world -> {
                if (world.rank() == 0) {
                    send(world);
                } else {
                    receive(world);
                }
            });
        }

        /** A stride of zero sends one array again and again. */
        private static void send(Comm world) {
            long[] period = new long[PERIOD];
            Arrays.setAll(period, i -> i + 1);
            long rounds = Math.ceilDiv(WORDS, PERIOD);
            world.send(Buf.of(period).as(LONG.vector(rounds, PERIOD, 0), 0, 1).as(LONG, 0, WORDS), 1, 0);
            long[] far = new long[2];
            world.recv(far, 1, 1);
            assertArrayEquals(new long[] {(WORDS - 1) % PERIOD + 1, 6}, far);
        }

        private static void receive(Comm world) {
            try (Arena arena = world.newArena()) {
                MemorySegment memory = arena.allocate(BYTES, Long.BYTES);
                Status status = world.recv(Buf.of(memory, LONG), 0, 0);
                assertEquals(BYTES, status.bytes());
                assertEquals(WORDS, status.count());
                for (long i = 0; i < WORDS; i += 509) {
                    assertEquals(i % PERIOD + 1, memory.getAtIndex(JAVA_LONG, i));
                }
                world.send(Buf.of(memory, LONG.indexedBytes(1, new long[] {BYTES - 8, 40}), 0, 1), 0, 1);
            }
        }
    }
}
