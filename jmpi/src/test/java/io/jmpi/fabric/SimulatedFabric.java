package io.jmpi.fabric;

import io.jmpi.core.bootstrap.Bootstrap;
import io.jmpi.core.bootstrap.Bootstraps;
import io.jmpi.core.settings.Settings;
import io.jmpi.core.transport.Transport;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** The real packets and credits, over seeded wires that delay, refuse and reorder as {@link Wire} allows. */
public final class SimulatedFabric {
    private static final long JOB_KEY = 7;

    private final World world;
    private final List<Line> lines = new ArrayList<>();
    private final List<Transport> transports = new ArrayList<>();
    private final int packetBytes;
    private final int injectBytes;
    private final int delayPercent;
    private final int refusalPercent;
    private final boolean seesTraffic;

    /** What the wires need of the simulation. */
    public interface World {
        int oneOf(int... choices);

        int below(int bound);

        /** Whether to hold something back, which happens this often unless the run is calm. */
        boolean hinders(int percent);

        long nanos();

        void sleep(BooleanSupplier until, long nanos);

        void record(int rank, String what, int peer);

        boolean losesCredit();
    }

    public SimulatedFabric(World world, int ranks, Settings settings) {
        this.world = world;
        packetBytes = world.oneOf(128, 128, 256, 1024);
        injectBytes = world.oneOf(0, 64, packetBytes);
        delayPercent = world.oneOf(0, 30, 80);
        refusalPercent = world.oneOf(0, 0, 20);
        seesTraffic = world.below(4) > 0;
        for (Bootstrap bootstrap : Bootstraps.forThreads(ranks)) {
            Line line = new Line(bootstrap.rank(), ranks);
            lines.add(line);
            transports.add(new FabricTransport(line, line, world::nanos, Runnable::run, settings, bootstrap, JOB_KEY));
        }
    }

    public Transport transport(int rank) {
        return transports.get(rank);
    }

    /** Loses the tail of what the victim sent. */
    public void kill(int victim) {
        for (Line line : lines) {
            Deque<byte[]> link = line.links.get(victim);
            for (int lost = world.below(link.size() + 1); lost > 0; lost--) {
                link.removeLast();
            }
        }
    }

    private Packet header(byte[] bytes) {
        Packet packet = new Packet(MemorySegment.ofArray(bytes), false);
        if (!packet.accept(bytes.length, JOB_KEY, lines.size())) {
            throw new AssertionError("a malformed packet was sent");
        }
        return packet;
    }

    /** One rank's end. It registers no memory, so large messages go in frames. */
    private final class Line implements RmaWire, WaitSet {
        private final int rank;

        /** What is on its way here, by sender. */
        private final List<Deque<byte[]>> links = new ArrayList<>();

        private final Deque<Operation> receives = new ArrayDeque<>();
        private final List<Runnable> completions = new ArrayList<>();

        // By peer: the data packets sent to it, and those of them for which credit has come back.
        private final int[] sent;
        private final int[] credited;

        private boolean watched;
        private boolean woken;

        Line(int rank, int ranks) {
            this.rank = rank;
            sent = new int[ranks];
            credited = new int[ranks];
            for (int peer = 0; peer < ranks; peer++) {
                links.add(new ArrayDeque<>());
            }
        }

        @Override
        public long send(Operation operation, int bytes, long peer) {
            long result = inject(operation, bytes, peer);
            if (result == 0) {
                completions.add(() -> operation.onComplete(0));
            }
            return result;
        }

        @Override
        public long inject(Operation operation, int bytes, long address) {
            if (world.hinders(refusalPercent)) {
                return AGAIN;
            }
            int peer = (int) address;
            byte[] packet = new byte[bytes];
            MemorySegment.ofArray(packet).copyFrom(operation.buffer.asSlice(0, bytes));
            int type = header(packet).type;
            world.record(
                    rank,
                    type == Packet.DATA ? "data packet" : type == Packet.CREDIT ? "credit packet" : "goodbye",
                    peer);
            if (type == Packet.DATA && ++sent[peer] - credited[peer] >= Packet.WINDOW) {
                world.record(rank, "window full", peer);
                if (sent[peer] - credited[peer] > Packet.WINDOW) {
                    throw new AssertionError("rank " + rank + " sent a packet without credit");
                }
            }
            if (type != Packet.CREDIT || !world.losesCredit()) {
                lines.get(peer).links.get(rank).add(packet);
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
            int start = world.below(links.size());
            for (int i = 0; i < links.size(); i++) {
                int peer = (start + i) % links.size();
                Deque<byte[]> link = links.get(peer);
                while (!link.isEmpty() && !receives.isEmpty() && !world.hinders(delayPercent)) {
                    fill(receives.remove(), link.remove(), peer);
                }
            }
            int ended = 0;
            for (; !completions.isEmpty() && !world.hinders(delayPercent / 2); ended++) {
                completions.remove(world.below(completions.size())).run();
            }
            if (ended > 0) {
                world.record(rank, "completions", -1);
            }
            return ended;
        }

        private void fill(Operation receive, byte[] packet, int peer) {
            receive.buffer.copyFrom(MemorySegment.ofArray(packet));
            credited[peer] += (header(packet).consumed - credited[peer]) & 0xFF;
            completions.add(() -> receive.onComplete(packet.length));
        }

        private boolean hasTraffic() {
            for (Deque<byte[]> link : links) {
                if (!link.isEmpty() && !receives.isEmpty()) {
                    return true;
                }
            }
            return !completions.isEmpty();
        }

        @Override
        public boolean seesTraffic() {
            return seesTraffic;
        }

        /** What is on a link may have arrived, or may do so a moment later. */
        @Override
        public boolean mayWait() {
            return completions.isEmpty() && (!hasTraffic() || world.hinders(50));
        }

        @Override
        public void watchTraffic(boolean now) {
            watched = now;
        }

        /** The transport's own short timers are part of its design. A longer one would only hide a lost wake-up. */
        @Override
        public Event sleep(int millis) {
            long nanos = millis > 1000 ? Long.MAX_VALUE : TimeUnit.MILLISECONDS.toNanos(millis);
            world.sleep(() -> woken || (watched && hasTraffic()), nanos);
            if (woken) {
                woken = false;
                return Event.WAKE;
            } else if (watched && hasTraffic()) {
                watched = false;
                world.sleep(() -> true, 0); // others may run before the helper has noted the event
                return Event.TRAFFIC;
            }
            return Event.TIMEOUT;
        }

        @Override
        public void wake() {
            woken = true;
        }

        @Override
        public Card card() {
            return new Card("tcp", 0, "rank " + rank, false, new byte[] {(byte) rank});
        }

        @Override
        public long addressOf(byte[] name) {
            return name[0];
        }

        @Override
        public int packetBytes() {
            return packetBytes;
        }

        @Override
        public long injectBytes() {
            return injectBytes;
        }

        @Override
        public boolean usesLibrary() {
            return false;
        }

        @Override
        public MemorySegment allocatePackets(long bytes) {
            return Arena.ofAuto().allocate(bytes, Long.BYTES);
        }

        @Override
        public void enrol(Operation operation) {}

        @Override
        public String describe(long error, String call) {
            return call + " failed with " + error;
        }

        @Override
        public @Nullable Registration register(long address, long bytes, boolean forPeers) {
            return null;
        }

        @Override
        public boolean registersLocalBuffers() {
            return true;
        }

        @Override
        public long largestReadBytes() {
            return packetBytes;
        }

        @Override
        public long read(
                Operation operation,
                long address,
                long bytes,
                @Nullable Registration local,
                long peer,
                long from,
                long key) {
            throw new AssertionError("rank " + rank + " read memory that is not registered");
        }

        @Override
        public void stopDuringRead() {
            throw new AssertionError("rank " + rank + " has no read to stop");
        }

        @Override
        public void close() {}
    }
}
