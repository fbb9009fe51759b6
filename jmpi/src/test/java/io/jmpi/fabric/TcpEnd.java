package io.jmpi.fabric;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;

import io.jmpi.core.settings.Settings;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;

/** A {@link TcpWire} on loopback that sends numbered packets, and checks that each peer's come whole, once and in order. */
final class TcpEnd implements AutoCloseable {
    /** So few that packets often wait for one, but enough for all peers of a test to be amid a packet. */
    static final int RECEIVES = 4;

    final int rank;
    final TcpWire wire;
    final int[] sent;
    final int[] received;

    /** For each send that has ended, zero or its error. */
    final List<Integer> log = new ArrayList<>();

    private final Buffer outgoing;
    private final List<Buffer> consumed = new ArrayList<>();

    TcpEnd(int rank, int ranks, long secret, Clock clock, Map<String, String> settings) throws IOException {
        TcpListener listener = TcpListener.open(Settings.ofProcess(settings), rank, ranks, true);
        wire = new TcpWire(listener, new JobCircle(new JobKey(secret), rank, ranks), clock, false);
        this.rank = rank;
        sent = new int[ranks];
        received = new int[ranks];
        outgoing = newBuffer();
        for (int i = 0; i < RECEIVES; i++) {
            wire.receive(newBuffer());
        }
    }

    private Buffer newBuffer() {
        Buffer buffer = new Buffer(wire.allocatePackets(wire.packetBytes()));
        wire.enrol(buffer);
        return buffer;
    }

    TcpAddress address() {
        return TcpAddress.decode(wire.card().name());
    }

    void learn(TcpAddress peer) {
        assertEquals(peer.rank(), wire.addressOf(peer.encode()));
    }

    /** Returns the wire's answer. */
    long sendTo(int peer) {
        long result = wire.inject(outgoing, fill(peer), peer);
        sent[peer] += result == 0 ? 1 : 0;
        return result;
    }

    /** Its end shows in the {@link #log}. */
    void sendAndLog(int peer) {
        assertEquals(0, wire.send(outgoing, fill(peer), peer));
        sent[peer]++;
    }

    private int fill(int peer) {
        byte[] packet = packet(rank, sent[peer]);
        outgoing.buffer.copyFrom(MemorySegment.ofArray(packet));
        return packet.length;
    }

    static byte[] packet(int from, int number) {
        SplittableRandom random = new SplittableRandom((long) from << 32 | number);
        int choice = random.nextInt(40);
        byte[] packet = new byte
                [choice == 0
                        ? Packet.TCP_BYTES
                        : random.nextInt(Packet.HEADER_BYTES, choice < 4 ? Packet.TCP_BYTES : 200)];
        random.nextBytes(packet);
        return ByteBuffer.wrap(packet).putInt(from).putInt(number).array();
    }

    void poll() {
        consumed.forEach(wire::receive);
        consumed.clear();
        wire.progress(1);
    }

    long counter(String name) {
        Map<String, Long> counters = new HashMap<>();
        wire.addCounters(counters);
        return counters.get("tcp.connections." + name);
    }

    @Override
    public void close() {
        wire.waitSet.close();
        wire.close();
    }

    private final class Buffer extends Operation {
        Buffer(MemorySegment memory) {
            super(memory);
        }

        @Override
        void onComplete(long length) {
            if (equals(outgoing)) {
                log.add(0);
                return;
            }
            byte[] packet = buffer.asSlice(0, length).toArray(ValueLayout.JAVA_BYTE);
            int from = ByteBuffer.wrap(packet).getInt();
            assertArrayEquals(packet(from, received[from]++), packet);
            consumed.add(this);
        }

        @Override
        void onError(int error) {
            log.add(error);
        }
    }
}
