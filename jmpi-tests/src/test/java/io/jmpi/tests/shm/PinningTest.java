package io.jmpi.tests.shm;

import static io.jmpi.tests.support.Expectations.assertFails;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.ErrorClass;
import io.jmpi.Mpi;
import io.jmpi.MpiSession;
import io.jmpi.Op;
import io.jmpi.Request;
import io.jmpi.core.comm.Communicator;
import io.jmpi.core.memory.Addresses;
import io.jmpi.jni.Jni;
import io.jmpi.tests.support.Checkout;
import io.jmpi.tests.support.Command;
import io.jmpi.tests.support.Job;
import io.jmpi.tests.support.Outcome;
import io.jmpi.tests.support.Requires;
import io.jmpi.tests.support.Transport;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** When arrays are pinned, how many, and for how long. */
@Tag("process")
class PinningTest {
    /** Above the eager limit, and small enough to share a region. */
    private static final int INTS = 75 << 10;

    static volatile @Nullable Object garbage;

    @Test
    void anUnknownJvmCopies() {
        Outcome outcome = Job.of(Disguised.class, 2).run().assertSuccess();
        assertTrue(outcome.stdout().lines().anyMatch(line -> line.startsWith("0 ")), outcome::toString);
        assertTrue(outcome.stderr().contains("(Another VM) is not known to keep pinned"), outcome::toString);
    }

    @ParameterizedTest
    @CsvSource({
        "SHM, -XX:G1HeapRegionSize=1m",
        "TCP, -XX:G1HeapRegionSize=1m",
        "SHM, -XX:G1HeapRegionSize=8m",
        "SHM, -XX:+UseShenandoahGC"
    })
    void pendingSendsLeaveTheHeapUsable(Transport transport, String regions) {
        Requires.that(Command.of(Checkout.java(), regions, "-version").run().exitCode() == 0, "a JDK with " + regions);
        Job.of(Scattered.class, 2)
                .transport(transport)
                .jvmOptions("-Xmx96m", regions)
                .run()
                .assertSuccess();
    }

    @Test
    void aWindowOfDozensMovesWithOneCopyEveryTime() {
        Job.of(Windows.class, 2).jvmOptions("-Xmx1g").run().assertSuccess();
    }

    @ParameterizedTest
    @EnumSource(names = {"SHM", "TCP"})
    void aFailureFreesThePins(Transport transport) {
        Outcome outcome = Job.of(Failing.class, 2)
                .transport(transport)
                .jvmOptions("-Xmx96m")
                .args(transport)
                .run();
        assertTrue(outcome.stdout().contains("freed"), outcome::toString);
    }

    /** Starts sends from arrays that have garbage between them. */
    private static Request[] scatterSends(Comm world, int count) {
        Request[] sends = new Request[count];
        for (int i = 0; i < count; i++) {
            int[] block = new int[INTS];
            Arrays.fill(block, i);
            sends[i] = world.isend(Buf.of(block), 1, i);
            for (int j = 0; j < 8; j++) {
                garbage = new int[INTS];
            }
        }
        return sends;
    }

    static final class Disguised {
        private Disguised() {}

        static void main() {
            System.setProperty("java.vm.name", "Another VM");
            assertEquals(0, Jni.pin(new long[1]));
            LargeMessages.main();
        }
    }

    static final class Scattered {
        private Scattered() {}

        static void main() {
            Mpi.run(world -> {
                int count = 100;
                Request[] sends = scatterSends(world, world.rank() == 0 ? count : 0);
                world.barrier();
                int[] block = new int[INTS];
                for (int i = 0; i < count && world.rank() == 1; i++) {
                    world.recv(block, 0, i);
                    assertEquals(
                            (long) i * INTS, Arrays.stream(block).asLongStream().sum());
                }
                Request.awaitAll(sends);
            });
        }
    }

    static final class Windows {
        private Windows() {}

        static void main() {
            Mpi.run(world -> {
                int rounds = 5;
                Request[] window = new Request[64];
                for (int round = 0; round < rounds; round++) {
                    for (int i = 0; i < window.length; i++) {
                        Buf<int[]> block = Buf.of(new int[INTS]);
                        window[i] = world.rank() == 0 ? world.isend(block, 1, i) : world.irecv(block, 0, i);
                    }
                    Request.awaitAll(window);
                }
                long copied = world.allreduce(world.counters().get("shm.bytes.single-copy"), Op.SUM);
                assertEquals((long) rounds * window.length * INTS * Integer.BYTES, copied);
            });
        }
    }

    static final class Failing {
        private Failing() {}

        static void main(String[] args) throws InterruptedException {
            MpiSession session = Mpi.init();
            Comm world = session.world();
            world.barrier();
            if (world.rank() == 1) {
                Thread.sleep(Long.MAX_VALUE);
            }
            scatterSends(world, 20);
            assertFalse(canPin());
            ((Communicator) world).membership().context().engine.abort("the test says so");
            if (args[0].equals("TCP")) {
                assertFails(ErrorClass.PROC_ABORTED, "the test says so", session::close);
            }
            assertTrue(canPin());
            IO.println("freed");
            Runtime.getRuntime().halt(0);
        }

        private static boolean canPin() {
            return new Addresses(_ -> {}).lease(new int[INTS], true) != null;
        }
    }
}
