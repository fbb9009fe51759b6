package io.jmpi.fabric;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import io.jmpi.core.bootstrap.Bootstrap;
import io.jmpi.core.settings.Settings;
import io.jmpi.core.transport.Transport;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;

/** The real packets and signs of life among thousands of ranks, over faultless wires that keep nothing for a peer. */
public final class MemoryNetwork {
    private static final int PACKET_BYTES = 512;

    private final Line[] lines;
    private final LongSupplier clock;
    private final AtomicLong allocated = new AtomicLong();

    public MemoryNetwork(int ranks, LongSupplier clock) {
        this.clock = clock;
        lines = new Line[ranks];
        for (int rank = 0; rank < ranks; rank++) {
            lines[rank] = new Line(rank);
        }
    }

    public Transport open(Settings settings, Bootstrap bootstrap, long jobKey) {
        Line line = lines[bootstrap.rank()];
        return new FabricTransport(line, line, clock::getAsLong, Runnable::run, settings, bootstrap, jobKey);
    }

    Transport open(Settings settings, Directory directory) {
        Line line = lines[directory.ownRank];
        return new FabricTransport(line, line, clock::getAsLong, directory, settings, 0);
    }

    Card cardOf(int rank) {
        return lines[rank].card();
    }

    /** The native memory of all ranks' packets. */
    public long bytesAllocated() {
        return allocated.get();
    }

    long packetsSentBy(int rank) {
        return lines[rank].sent;
    }

    long packetsTakenBy(int rank) {
        return lines[rank].taken;
    }

    /** From now on, all that the rank sends is lost in silence. */
    void mute(int rank) {
        lines[rank].mute = true;
    }

    private final class Line implements Wire, WaitSet {
        private final int rank;
        private final Queue<byte[]> arriving = new ConcurrentLinkedQueue<>();
        private final ArrayDeque<Operation> receives = new ArrayDeque<>();
        private final ArrayDeque<Operation> sends = new ArrayDeque<>();
        private long sent;
        private long taken;
        private boolean mute;

        Line(int rank) {
            this.rank = rank;
        }

        @Override
        public long send(Operation operation, int bytes, long peer) {
            sends.add(operation);
            return inject(operation, bytes, peer);
        }

        @Override
        public long inject(Operation operation, int bytes, long peer) {
            sent++;
            if (!mute) {
                lines[(int) peer].arriving.add(
                        operation.buffer.asSlice(0, bytes).toArray(JAVA_BYTE));
            }
            return 0;
        }

        @Override
        public long receive(Operation operation) {
            receives.add(operation);
            return 0;
        }

        @Override
        public int progress(int attempts) {
            int ended = 0;
            for (Operation send; (send = sends.poll()) != null; ended++) {
                send.onComplete(0);
            }
            for (byte[] packet; !receives.isEmpty() && (packet = arriving.poll()) != null; ended++) {
                Operation receive = receives.remove();
                receive.buffer.copyFrom(MemorySegment.ofArray(packet));
                taken++;
                receive.onComplete(packet.length);
            }
            return ended;
        }

        @Override
        public Card card() {
            byte[] name = ByteBuffer.allocate(Integer.BYTES).putInt(rank).array();
            return new Card("verbs;ofi_rxm", 0, "node" + rank + ", ib0 (10.1.20.30)", false, name);
        }

        @Override
        public long addressOf(byte[] name) {
            return ByteBuffer.wrap(name).getInt();
        }

        @Override
        public int packetBytes() {
            return PACKET_BYTES;
        }

        @Override
        public long injectBytes() {
            return PACKET_BYTES;
        }

        @Override
        public boolean usesLibrary() {
            return false;
        }

        @Override
        public MemorySegment allocatePackets(long bytes) {
            allocated.addAndGet(bytes);
            return Arena.ofAuto().allocate(bytes, Long.BYTES);
        }

        @Override
        public void enrol(Operation operation) {}

        @Override
        public String describe(long error, String call) {
            return call + " failed with " + error;
        }

        @Override
        public boolean seesTraffic() {
            return false;
        }

        @Override
        public boolean mayWait() {
            return true;
        }

        @Override
        public void watchTraffic(boolean watched) {}

        @Override
        public Event sleep(int millis) {
            throw new AssertionError("no rank here has a helper");
        }

        @Override
        public void wake() {}

        @Override
        public void close() {}
    }
}
