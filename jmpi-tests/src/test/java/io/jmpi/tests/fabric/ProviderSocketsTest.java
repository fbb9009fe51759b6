package io.jmpi.tests.fabric;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Buf;
import io.jmpi.Mpi;
import io.jmpi.fabric.bindings.C;
import io.jmpi.tests.support.Job;
import io.jmpi.tests.support.Requires;
import io.jmpi.tests.support.Transport;
import java.io.File;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A connection of the provider sockets can stall unless its receive buffer is large. */
@Tag("process")
class ProviderSocketsTest {
    @ParameterizedTest
    @EnumSource(names = {"SOCKETS", "SOCKETS_LIBFABRIC2"})
    void theProvidersBuffersGrowAndTheProgramsDoNot(Transport transport) throws IOException {
        Job job = Job.of(Buffers.class, 3).transport(transport);
        String[] limits = Files.readAllLines(Path.of("/proc/sys/net/ipv4/tcp_rmem"))
                .getFirst()
                .split("\t", -1);
        Requires.that(Long.parseLong(limits[1]) < Buffers.LARGE_BYTES, "a default below 2 MiB in net.ipv4.tcp_rmem");
        Requires.that(Long.parseLong(limits[2]) >= 4 << 20, "a maximum of 4 MiB or more in net.ipv4.tcp_rmem");
        job.run().assertSuccess();
    }

    static final class Buffers {
        private static final int LARGE_BYTES = 2 << 20;
        private static final int AF_INET = 2;
        private static final int AF_INET6 = 10;

        private Buffers() {}

        static void main() {
            Mpi.run(world -> {
                try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                        Socket own = new Socket(server.getInetAddress(), server.getLocalPort())) {
                    int ownBytes = own.getReceiveBufferSize();
                    world.alltoall(Buf.of(new int[world.size()]), Buf.of(new int[world.size()]));
                    Instant deadline = Instant.now().plusSeconds(30);
                    List<Integer> buffers = receiveBuffers(true);
                    while (buffers.stream().filter(bytes -> bytes < LARGE_BYTES).count() > 1) {
                        assertTrue(Instant.now().isBefore(deadline), buffers.toString());
                        Thread.sleep(50);
                        buffers = receiveBuffers(true);
                    }
                    assertTrue(buffers.size() >= world.size(), "one for each peer, and the program's: " + buffers);
                    assertEquals(ownBytes, own.getReceiveBufferSize());
                    List<Integer> listeners = receiveBuffers(false);
                    assertTrue(listeners.size() >= 2, "the provider's, and the program's: " + listeners);
                    assertTrue(listeners.stream().allMatch(bytes -> bytes < LARGE_BYTES), listeners.toString());
                    world.barrier(); // small messages still arrive
                }
            });
        }

        /** Of this process's IP sockets that have a peer, or of those that have none. */
        private static List<Integer> receiveBuffers(boolean connected) {
            List<Integer> buffers = new ArrayList<>();
            try (Arena arena = Arena.ofConfined()) {
                MemorySegment result = arena.allocate(JAVA_INT);
                for (String entry : new File("/proc/self/fd").list()) {
                    int descriptor = Integer.parseInt(entry);
                    MemorySegment length = arena.allocateFrom(JAVA_INT, Integer.BYTES);
                    int family = C.getsockname(descriptor, result, length) == 0 ? result.get(JAVA_SHORT, 0) : 0;
                    length.set(JAVA_INT, 0, Integer.BYTES);
                    boolean hasPeer = C.getpeername(descriptor, result, length) == 0;
                    length.set(JAVA_INT, 0, Integer.BYTES);
                    if ((family == AF_INET || family == AF_INET6)
                            && hasPeer == connected
                            && C.getsockopt(descriptor, C.SOL_SOCKET(), C.SO_RCVBUF(), result, length) == 0) {
                        buffers.add(result.get(JAVA_INT, 0));
                    }
                }
            }
            return buffers;
        }
    }
}
