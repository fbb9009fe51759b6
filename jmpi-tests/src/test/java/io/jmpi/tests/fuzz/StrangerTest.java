package io.jmpi.tests.fuzz;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import io.jmpi.Comm;
import io.jmpi.Mpi;
import io.jmpi.Op;
import io.jmpi.core.bootstrap.Bootstrap;
import io.jmpi.core.memory.Payload;
import io.jmpi.core.settings.Settings;
import io.jmpi.core.transport.Effort;
import io.jmpi.core.transport.FabricProvider;
import io.jmpi.core.transport.FrameSink;
import io.jmpi.tests.support.Job;
import io.jmpi.tests.support.Transport;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Each rank finds its own listening port, and sends to it what no rank of the job would. */
@Tag("process")
class StrangerTest {
    private static final int FORGED = 8;

    @ParameterizedTest
    @EnumSource(names = {"OWN_TCP", "TCP", "TCP_LIBFABRIC2"})
    void strangersNeverReachTheProgram(Transport transport) {
        Job.of(Rank.class, 2)
                .transport(transport)
                .command()
                .timeout(Duration.ofSeconds(40))
                .run()
                .assertSuccess();
    }

    static final class Rank {
        private Rank() {}

        static void main() {
            Mpi.run(world -> {
                int port = ownPort();
                if (world.rank() == 0) {
                    if (world.counters()
                            .containsKey("fabric.packets.dropped")) { // TcpWireTest has the same for jmpi's own
                        poseAsRankOne(world, port);
                    }
                    world.send(new int[1], 1, 0);
                } else {
                    world.recv(new int[1], 0, 0);
                }
                Random random = new Random(world.rank());
                for (int round = 0; round < 30; round++) {
                    byte[] noise = new byte[1 + random.nextInt(1 << (round % 14))];
                    random.nextBytes(noise);
                    try (Socket socket = new Socket(InetAddress.ofLiteral("127.0.0.1"), port)) {
                        socket.getOutputStream().write(noise);
                    }
                    exchange(world, round);
                }
                assertTrue(world.tryProbe(Comm.ANY_SOURCE, Comm.ANY_TAG).isEmpty());
            });
        }

        private static void exchange(Comm world, int round) {
            int[] expected = new Random(round).ints(1 << (round % 18)).toArray();
            if (world.rank() == round % 2) {
                world.send(expected, 1 - world.rank(), 0);
            } else {
                int[] received = new int[expected.length];
                world.recv(received, Comm.ANY_SOURCE, Comm.ANY_TAG);
                assertArrayEquals(expected, received);
            }
            assertEquals(2 * round + 1, world.allreduce(round + world.rank(), Op.SUM));
        }

        /** The true rank 1 has sent nothing yet, so only the key tells these eager messages from its first ones. */
        private static void poseAsRankOne(Comm world, int port) {
            Stranger stranger = new Stranger(port);
            var endpoint = FabricProvider.required()
                    .open(Settings.ofProcess(Map.of()), stranger, 42, BitSet.valueOf(new long[] {3}));
            endpoint.attach(stranger);
            int sent = 0;
            for (long dropped = 0; dropped < FORGED; dropped = world.counters().get("fabric.packets.dropped")) {
                if (sent == dropped && endpoint.trySend(0, 1, 0, 8, new byte[8], 0, 8)) {
                    sent++;
                }
                endpoint.poll(Effort.WAITING);
                assertFalse(world.tryProbe(Comm.ANY_SOURCE, Comm.ANY_TAG).isPresent(), "a forged message arrived");
            }
            endpoint.close();
        }

        private static int ownPort() throws IOException {
            Set<String> open = new HashSet<>();
            try (Stream<Path> descriptors = Files.list(Path.of("/proc/self/fd"))) {
                for (Path descriptor : descriptors.toList()) {
                    try {
                        open.add(Files.readSymbolicLink(descriptor).toString());
                    } catch (NoSuchFileException e) {
                        // Another thread has closed it.
                    }
                }
            }
            List<String> listening = Files.readAllLines(Path.of("/proc/self/net/tcp")).stream()
                    .map(line -> line.strip().split(" +", -1))
                    .filter(row -> row[3].equals("0A") && open.contains("socket:[" + row[9] + "]"))
                    .map(row -> row[1])
                    .toList();
            assertEquals(1, listening.size(), listening::toString);
            assertTrue(listening.getFirst().startsWith("0100007F:"), "it listens beyond loopback");
            return Integer.parseInt(listening.getFirst().substring(9), 16);
        }
    }

    /** Rank 1 of another job, whose rank 0 seems to listen on the given port. */
    private static final class Stranger implements Bootstrap, FrameSink {
        /** A published address ends in a sockaddr_in. */
        private static final int PORT_FROM_END = 14;

        private final int port;
        private byte[] address;

        Stranger(int port) {
            this.port = port;
        }

        @Override
        public int rank() {
            return 1;
        }

        @Override
        public int size() {
            return 2;
        }

        @Override
        public boolean launched() {
            return true;
        }

        @Override
        public void put(String name, byte[] value) {
            address = value.clone();
            assertEquals(0x7F000001, ByteBuffer.wrap(address).getInt(address.length - PORT_FROM_END + 2));
            ByteBuffer.wrap(address).putShort(address.length - PORT_FROM_END, (short) port);
        }

        @Override
        public byte[] get(int rank, String name) {
            return address;
        }

        @Override
        public void fence() {}

        @Override
        public void finish() {}

        @Override
        public void abort(int exitCode) {}

        @Override
        public boolean onFrame(int peer, int kind, long first, long second, Payload data, long at, int bytes) {
            throw new AssertionError("the job answered a stranger");
        }

        @Override
        public void onPeerLost(int peer, String cause) {
            throw new AssertionError(cause);
        }
    }
}
