package io.jmpi.core.engine;

import io.jmpi.core.transport.FrameSink;
import java.lang.foreign.MemorySegment;

/** Counts the frames that come over the fabric, so that one held up in a network is not taken for a deadlock. */
final class CountingSink implements FrameSink {
    private final Inbound inbound;

    /** Under the engine's lock. */
    long frames;

    CountingSink(Inbound inbound) {
        this.inbound = inbound;
    }

    @Override
    public boolean onFrame(int peer, int kind, long first, long second, MemorySegment payload, long offset, int bytes) {
        frames++;
        return inbound.onFrame(peer, kind, first, second, payload, offset, bytes);
    }

    @Override
    public void onPeerLost(int peer, String cause) {
        inbound.onPeerLost(peer, cause);
    }
}
