package io.jmpi.tests.p2p;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Buf;
import io.jmpi.Mpi;
import io.jmpi.Request;
import io.jmpi.tests.support.Job;
import io.jmpi.tests.support.Outcome;
import io.jmpi.tests.support.Requires;
import io.jmpi.tests.support.Transport;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Arrays;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

@Tag("process")
class FlowControlTest {
    /** A million messages hold 128 MB, twice the heap. */
    @ParameterizedTest
    @EnumSource(names = {"SHM", "OWN_TCP", "TCP"})
    void millionSendsToASleepingReceiverStayInBoundedMemory(Transport transport) {
        assertFlood(transport, 1_000_000);
    }

    /** This provider moves too few messages a second for a million in a quick test. */
    @Test
    void floodOnSockets() {
        assertFlood(Transport.SOCKETS, Requires.ALL ? 1_000_000 : 20_000);
    }

    private static void assertFlood(Transport transport, int messages) {
        Outcome outcome = Job.of(Flood.class, 2)
                .transport(transport)
                .jvmOptions("-Xmx64m", "-XX:MaxDirectMemorySize=64m")
                .args(messages)
                .command()
                .timeout(Duration.ofSeconds(Requires.ALL ? 900 : 120))
                .run()
                .assertSuccess();
        assertEquals("received " + messages + "\n", outcome.stdout());
    }

    static final class Flood {
        private static final int LONGS = 16;
        private static final long MOST_GROWTH_KB = 120_000;

        private Flood() {}

        static void main(String[] args) {
            int messages = Integer.parseInt(args[0]);
            Mpi.run(world -> {
                long before = peakResidentKb();
                long[] data = new long[LONGS];
                if (world.rank() == 0) {
                    for (int i = 0; i < messages; i++) {
                        Arrays.fill(data, i);
                        world.send(data, 1, 0);
                    }
                } else {
                    Thread.sleep(500);
                    // Asleep inside the library too, where it must take in whatever arrives.
                    Request other = world.irecv(Buf.of(new int[1]), 0, 1);
                    assertFalse(other.await(Duration.ofMillis(1500)));
                    for (int i = 0; i < messages; i++) {
                        world.recv(data, 0, 0);
                        assertEquals(i, data[0]);
                        assertEquals(i, data[LONGS - 1]);
                    }
                    IO.println("received " + messages);
                }
                long growth = peakResidentKb() - before;
                assertTrue(growth < MOST_GROWTH_KB, "the process grew by " + growth + " kB");
            });
        }

        /** Sees native memory too, which the heap's limit does not. */
        private static long peakResidentKb() throws IOException {
            return Files.readAllLines(Path.of("/proc/self/status")).stream()
                    .filter(line -> line.startsWith("VmHWM:"))
                    .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                    .findFirst()
                    .orElseThrow();
        }
    }
}
