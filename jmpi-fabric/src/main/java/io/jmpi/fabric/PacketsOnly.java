package io.jmpi.fabric;

import java.lang.foreign.MemorySegment;
import java.util.Map;

/**
 * An endpoint without its reads and writes, where those are unsafe.
 *
 * <p>Soft-iWARP completes a send before an earlier read. libfabric counts on the order that verbs promises, corrupts its list
 * of open requests, and crashes.
 *
 * <p>rxd stops serving its queue once it has started a queued read, though its window has room. A new send then takes the next
 * sequence numbers, but the last place in the queue. Older entries fill the window with later numbers, which the peer drops, so
 * the rest of that send never leaves.
 */
final class PacketsOnly implements Wire {
    private final Endpoint wire;

    PacketsOnly(Endpoint wire) {
        this.wire = wire;
    }

    @Override
    public Card card() {
        return wire.card();
    }

    @Override
    public int packetBytes() {
        return wire.packetBytes();
    }

    @Override
    public long injectBytes() {
        return wire.injectBytes();
    }

    @Override
    public boolean usesLibrary() {
        return wire.usesLibrary();
    }

    @Override
    public MemorySegment allocatePackets(long bytes) {
        return wire.allocatePackets(bytes);
    }

    @Override
    public void enrol(Operation operation) {
        wire.enrol(operation);
    }

    @Override
    public long addressOf(byte[] name) {
        return wire.addressOf(name);
    }

    @Override
    public long send(Operation operation, int bytes, long peer) {
        return wire.send(operation, bytes, peer);
    }

    @Override
    public long inject(Operation operation, int bytes, long peer) {
        return wire.inject(operation, bytes, peer);
    }

    @Override
    public long receive(Operation operation) {
        return wire.receive(operation);
    }

    @Override
    public int progress(int attempts) {
        return wire.progress(attempts);
    }

    @Override
    public String describe(long error, String call) {
        return wire.describe(error, call);
    }

    @Override
    public void addCounters(Map<String, Long> counters) {
        wire.addCounters(counters);
    }

    @Override
    public void close() {
        wire.close();
    }
}
