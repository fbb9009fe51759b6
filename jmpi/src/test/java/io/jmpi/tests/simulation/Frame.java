package io.jmpi.tests.simulation;

import io.jmpi.core.protocol.ProtocolView;
import java.lang.foreign.MemorySegment;

/** A frame in flight. */
record Frame(int kind, long first, long second, MemorySegment payload) {
    String name() {
        return ProtocolView.frameName(kind);
    }

    int bytes() {
        return (int) payload.byteSize();
    }
}
