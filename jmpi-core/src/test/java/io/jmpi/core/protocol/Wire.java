package io.jmpi.core.protocol;

import io.jmpi.core.transport.BulkMover;
import io.jmpi.core.transport.Effort;
import io.jmpi.core.transport.FrameSink;
import io.jmpi.core.transport.Interest;
import io.jmpi.core.transport.Transport;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Notes whom frames go to, and which peers hold an address of this rank's. */
final class Wire implements Transport, BulkMover {
    static final int EAGER_BYTES = 128;

    final List<Integer> sentTo = new ArrayList<>();
    final Set<Integer> exposed = new HashSet<>();
    final Set<Integer> pulled = new HashSet<>();
    boolean full;

    /** Whether peers may read on after a revocation, as a network may. */
    boolean readsOn;

    /** The peer whose loss the next poll reports, or -1. */
    int dying = -1;

    private FrameSink sink;

    @Override
    public boolean trySend(int peer, int kind, long first, long second, Object base, long offset, int bytes) {
        return !full && sentTo.add(peer);
    }

    @Override
    public Exposure expose(int peer, long address, long bytes, Completion done) {
        exposed.add(peer);
        return new Exposure() {
            @Override
            public long remoteAddress() {
                return address;
            }

            @Override
            public long key() {
                return 0;
            }

            @Override
            public boolean revoke() {
                return exposed.remove(peer) && !readsOn;
            }

            @Override
            public void close() {
                throw new AssertionError("a peer that may be reading must be told");
            }
        };
    }

    @Override
    public boolean pull(int peer, long remoteAddress, long key, long address, long bytes, Completion done) {
        return pulled.add(peer);
    }

    @Override
    public void revokePulls(int peer) {
        pulled.remove(peer);
    }

    @Override
    public BulkMover bulk(int peer) {
        return this;
    }

    @Override
    public boolean takesHeap() {
        return false;
    }

    @Override
    public boolean tellsSender() {
        return false;
    }

    @Override
    public int pieceBytes(long messageBytes) {
        return MIN_PAYLOAD;
    }

    @Override
    public long eagerLimit() {
        return EAGER_BYTES;
    }

    @Override
    public void attach(FrameSink frames) {
        sink = frames;
    }

    @Override
    public int poll(Effort effort) {
        if (dying < 0) {
            return 0;
        }
        int lost = dying;
        dying = -1;
        sink.onPeerLost(lost, "it was killed");
        return 1;
    }

    @Override
    public boolean watch(Interest interest) {
        return true;
    }

    @Override
    public void block(long nanos) {}

    @Override
    public void wake() {}

    @Override
    public boolean hasLeft(int peer) {
        return false;
    }

    @Override
    public boolean leave() {
        return true;
    }

    @Override
    public void addCounters(Map<String, Long> counters) {}

    @Override
    public void close() {}
}
