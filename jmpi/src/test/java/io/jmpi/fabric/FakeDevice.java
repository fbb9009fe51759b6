package io.jmpi.fabric;

import static org.junit.jupiter.api.Assertions.assertNotNull;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One rank's wire in a {@link FakeCluster}. It checks every key, right and range as a device does. As on iWARP, a write
 * completes before it has landed, and only what follows it to the same peer is sure to come later.
 */
final class FakeDevice implements OneSidedWire, WaitSet {
    private static final int ACCESS_ERROR = 13;
    private static final int RESET_ERROR = 104;

    final Map<Long, Region> regions = new HashMap<>();
    int registrations;
    int refusedAccesses;
    long spareLockedBytes = Long.MAX_VALUE;
    long largestBytes = Long.MAX_VALUE;
    boolean refusesRegistrations;
    boolean refusesReads;
    boolean deregistersAtOnce = true;

    /** Nothing reaches it or leaves it, and nothing says so. */
    boolean frozen;

    boolean stopped;

    private final FakeCluster cluster;
    private final int rank;
    private final ArrayDeque<Operation> receives = new ArrayDeque<>();
    private final ArrayDeque<byte[]> arrived = new ArrayDeque<>();
    private final List<Operation> openReads = new ArrayList<>();
    private final List<Runnable> completions = new ArrayList<>();

    /** What is on its way to each peer. */
    private final Map<FakeDevice, ArrayDeque<Runnable>> connections = new HashMap<>();

    private int enrolled;

    FakeDevice(FakeCluster cluster, int rank) {
        this.cluster = cluster;
        this.rank = rank;
    }

    long bytesRegistered() {
        return regions.values().stream().mapToLong(region -> region.bytes).sum();
    }

    /** Replaces the connections, as rxm does. What had completed is lost in silence, and the reads fail. */
    void reset() {
        for (ArrayDeque<Runnable> queue : connections.values()) {
            queue.clear();
        }
        for (Operation read : openReads) {
            completions.add(() -> read.onError(RESET_ERROR));
        }
        openReads.clear();
    }

    private long post(long peer, Runnable effect) {
        if (stopped || cluster.hinders()) {
            return AGAIN;
        }
        connections
                .computeIfAbsent(cluster.device((int) peer), _ -> new ArrayDeque<>())
                .add(effect);
        return 0;
    }

    @Override
    public long inject(Operation operation, int bytes, long peer) {
        byte[] packet = new byte[bytes];
        MemorySegment.ofArray(packet).copyFrom(operation.buffer.asSlice(0, bytes));
        return post(peer, () -> cluster.device((int) peer).arrived.add(packet));
    }

    @Override
    public long send(Operation operation, int bytes, long peer) {
        return completeAtOnce(operation, inject(operation, bytes, peer));
    }

    private long completeAtOnce(Operation operation, long result) {
        if (result == 0) {
            completions.add(() -> operation.onComplete(0));
        }
        return result;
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
        ownMemory(address, bytes, local);
        long result = refusesReads
                ? AGAIN
                : post(peer, () -> {
                    openReads.remove(operation);
                    MemorySegment source = cluster.device((int) peer).admit(from, bytes, key, Rights.READ);
                    if (source == null) {
                        completions.add(() -> operation.onError(ACCESS_ERROR));
                    } else {
                        ownMemory(address, bytes, local).copyFrom(source);
                        completions.add(() -> operation.onComplete(0));
                    }
                });
        if (result == 0) {
            openReads.add(operation);
        }
        return result;
    }

    @Override
    public long write(
            Operation operation, long address, long bytes, @Nullable Registration local, long peer, long to, long key) {
        MemorySegment data = MemorySegment.ofArray(new byte[(int) bytes]).copyFrom(ownMemory(address, bytes, local));
        return completeAtOnce(operation, post(peer, () -> {
            MemorySegment target = cluster.device((int) peer).admit(to, bytes, key, Rights.READ_AND_WRITE);
            if (target != null) {
                target.copyFrom(data);
            }
        }));
    }

    private MemorySegment ownMemory(long address, long bytes, @Nullable Registration local) {
        assertTrue(bytes > 0 && bytes <= largestBytes, () -> "a transfer of " + bytes + " bytes");
        assertNotNull(local);
        Region region = regions.get(local.descriptor());
        assertNotNull(region, "the descriptor is closed");
        return cluster.memory(region.address, region.bytes).asSlice(address - region.address, bytes);
    }

    private @Nullable MemorySegment admit(long remote, long bytes, long key, Rights needed) {
        Region region = regions.get(key);
        if (region == null || region.rights.compareTo(needed) < 0) {
            refusedAccesses++;
            return null;
        }
        return cluster.memory(region.address, region.bytes).asSlice(remote - region.remoteAddress(), bytes);
    }

    @Override
    public int progress(int attempts) {
        for (int peer = 0; peer < cluster.size() && !frozen && !stopped; peer++) {
            ArrayDeque<Runnable> queue = connections.get(cluster.device(peer));
            while (queue != null && !queue.isEmpty() && !cluster.device(peer).frozen && !cluster.hinders()) {
                queue.remove().run();
            }
        }
        while (!arrived.isEmpty() && !receives.isEmpty()) {
            Operation receive = receives.remove();
            byte[] packet = arrived.remove();
            receive.buffer.copyFrom(MemorySegment.ofArray(packet));
            completions.add(() -> receive.onComplete(packet.length));
        }
        int ended = 0;
        for (; !completions.isEmpty() && !stopped && !cluster.hinders(); ended++) {
            completions.remove(cluster.random.nextInt(completions.size())).run();
        }
        return ended;
    }

    @Override
    public @Nullable Registration register(long address, long bytes, Rights rights) {
        if (refusesRegistrations) {
            return null;
        }
        Region region = new Region(++registrations, address, bytes, rights);
        regions.put(region.key, region);
        return region;
    }

    @Override
    public @Nullable Registration register(long address, long bytes, boolean forPeers) {
        return register(address, bytes, forPeers ? Rights.READ : Rights.NONE);
    }

    @Override
    public long receive(Operation operation) {
        receives.add(operation);
        return 0;
    }

    @Override
    public void enrol(Operation operation) {
        assertTrue(++enrolled <= FabricTransport.OPERATIONS + FabricTransport.SPARE_OPERATIONS);
    }

    @Override
    public void stopDuringRead() {
        stopped = true;
    }

    @Override
    public boolean isDevice() {
        return true;
    }

    @Override
    public boolean offersWrites() {
        return true;
    }

    @Override
    public boolean completesOnDelivery() {
        return false;
    }

    @Override
    public boolean deregistersAtOnce() {
        return deregistersAtOnce;
    }

    @Override
    public long spareLockedBytes() {
        return spareLockedBytes;
    }

    @Override
    public boolean registersLocalBuffers() {
        return true;
    }

    @Override
    public long largestReadBytes() {
        return largestBytes;
    }

    @Override
    public MemorySegment allocate(long bytes) {
        return cluster.allocate(bytes);
    }

    @Override
    public MemorySegment allocatePackets(long bytes) {
        return Arena.ofAuto().allocate(bytes, Long.BYTES);
    }

    @Override
    public Card card() {
        return new Card("cxi", 0, "rank " + rank, false, new byte[] {(byte) rank});
    }

    @Override
    public long addressOf(byte[] name) {
        return name[0];
    }

    @Override
    public int packetBytes() {
        return Packet.DEVICE_BYTES;
    }

    @Override
    public long injectBytes() {
        return 64;
    }

    @Override
    public boolean usesLibrary() {
        return false;
    }

    @Override
    public String describe(long error, String call) {
        return call + " failed with " + error;
    }

    @Override
    public boolean seesTraffic() {
        return true;
    }

    @Override
    public boolean mayWait() {
        return true;
    }

    @Override
    public void watchTraffic(boolean watched) {}

    @Override
    public Event sleep(int millis) {
        throw new AssertionError("the tests only poll");
    }

    @Override
    public void wake() {}

    @Override
    public void close() {}

    /** Odd ranks name memory by its address, and even ones by the offset. */
    final class Region implements Registration {
        private final long key;
        private final long address;
        private final long bytes;
        private final Rights rights;

        private Region(long key, long address, long bytes, Rights rights) {
            this.key = key;
            this.address = address;
            this.bytes = bytes;
            this.rights = rights;
        }

        @Override
        public long remoteAddress() {
            return rank % 2 == 1 ? address : 0;
        }

        @Override
        public long key() {
            return key;
        }

        @Override
        public long descriptor() {
            return key;
        }

        @Override
        public void close() {
            regions.remove(key);
        }
    }
}
