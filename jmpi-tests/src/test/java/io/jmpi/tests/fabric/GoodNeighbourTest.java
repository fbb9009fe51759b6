package io.jmpi.tests.fabric;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Mpi;
import io.jmpi.Op;
import io.jmpi.tests.support.Command;
import io.jmpi.tests.support.Job;
import io.jmpi.tests.support.Requires;
import io.jmpi.tests.support.Transport;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** libfabric leaves the JVM its signal handlers, and opens nothing to other hosts in a one-host job. */
@Tag("process")
class GoodNeighbourTest {
    private static final String TWO_INTERFACES = """
            set -e
            PATH=$PATH:/usr/sbin:/sbin
            ip link set lo up
            ip link add near type veth peer name far
            ip address add 192.0.2.1/24 dev near
            ip link set near up
            ip link set far up
            exec "$@"
            """;

    @ParameterizedTest
    @EnumSource(
            mode = EnumSource.Mode.EXCLUDE,
            names = {"SHM", "OWN_TCP"})
    void keepsSignalHandlersAndListensOnLoopbackOnly(Transport transport) {
        // In a network of its own, where a provider left to itself would prefer the other interface.
        Requires.that(
                Command.of("unshare", "-rn", "sh", "-c", TWO_INTERFACES, "sh", "true")
                                .run()
                                .exitCode()
                        == 0,
                "unshare, ip and veth");
        Job.of(Rank.class, 2)
                .transport(transport)
                .command()
                .prefix("env", "-u", "FI_TCP_IFACE", "-u", "FI_SOCKETS_IFACE")
                .prefix("unshare", "-rn", "sh", "-c", TWO_INTERFACES, "sh")
                .run()
                .assertSuccess();
    }

    static final class Rank {
        private static final String LISTENING = "0A";
        private static final String LOOPBACK = "0100007F:";

        private Rank() {}

        static void main() throws Throwable {
            List<Long> handlers = signalHandlers();
            Mpi.run(world -> {
                List<String> addresses = listeningAddresses();
                assertFalse(addresses.isEmpty(), "libfabric listens nowhere");
                addresses.forEach(address -> assertTrue(address.startsWith(LOOPBACK), address));

                assertEquals(1, world.allreduce(world.rank(), Op.SUM));
                String provider = System.getenv("JMPI_FABRIC_PROVIDER");
                assertEquals(1, world.counters().get("fabric.provider." + provider));
                assertTrue(world.counters().get("fabric.frames.sent") > 0);
                assertEquals(1, trapsOfHotNullChecks());
            });
            assertEquals(handlers, signalHandlers());
        }

        /** Compiled code finds the null by a SIGSEGV. */
        private static int trapsOfHotNullChecks() {
            int[][] rows = new int[1000][1];
            int traps = 0;
            for (int round = 20_000; round >= 0; round--) {
                rows[500] = round == 0 ? null : rows[0];
                try {
                    assertEquals(rows.length, totalLength(rows));
                } catch (NullPointerException e) {
                    traps++;
                }
            }
            return traps;
        }

        private static int totalLength(int[][] rows) {
            int total = 0;
            for (int[] row : rows) {
                total += row.length;
            }
            return total;
        }

        @SuppressWarnings("restricted")
        private static List<Long> signalHandlers() throws Throwable {
            Linker linker = Linker.nativeLinker();
            MethodHandle sigaction = linker.downcallHandle(
                    linker.defaultLookup().findOrThrow("sigaction"),
                    FunctionDescriptor.of(
                            ValueLayout.JAVA_INT, ValueLayout.JAVA_INT, ValueLayout.ADDRESS, ValueLayout.ADDRESS));
            List<Long> handlers = new ArrayList<>();
            try (Arena arena = Arena.ofConfined()) {
                MemorySegment action = arena.allocate(256, 16);
                for (int signal = 1; signal <= 15; signal++) {
                    assertEquals(0, (int) sigaction.invokeExact(signal, MemorySegment.NULL, action));
                    handlers.add(action.get(ValueLayout.JAVA_LONG, 0));
                }
            }
            return handlers;
        }

        /** Those of this process, as the kernel prints them. */
        private static List<String> listeningAddresses() throws IOException {
            Set<String> descriptors = new HashSet<>();
            try (DirectoryStream<Path> links = Files.newDirectoryStream(Path.of("/proc/self/fd"))) {
                for (Path link : links) {
                    try {
                        descriptors.add(Files.readSymbolicLink(link).toString());
                    } catch (NoSuchFileException e) {
                        // Another thread has closed it, so it is no listener.
                    }
                }
            }
            List<String> addresses = new ArrayList<>();
            for (Path table : List.of(Path.of("/proc/self/net/tcp"), Path.of("/proc/self/net/tcp6"))) {
                for (String line : Files.exists(table) ? Files.readAllLines(table) : List.<String>of()) {
                    String[] fields = line.strip().split("\\s+", -1);
                    if (fields[3].equals(LISTENING) && descriptors.contains("socket:[" + fields[9] + "]")) {
                        addresses.add(fields[1]);
                    }
                }
            }
            return addresses;
        }
    }
}
