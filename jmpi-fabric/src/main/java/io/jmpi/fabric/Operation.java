package io.jmpi.fabric;

import java.lang.foreign.MemorySegment;

/** Something that can be posted to a {@link Wire} again and again, one at a time. */
abstract class Operation {
    /** Its packet, within memory from {@link Wire#allocatePackets}. Empty for a read. */
    final MemorySegment buffer;

    // The same as numbers, since a segment's accessors are slow until they are compiled.
    final long address;
    final int capacity;

    /** For the wire: the provider's scratch space, whose address identifies the operation, and the buffer's descriptor. */
    long context;

    long descriptor;

    Operation(MemorySegment buffer) {
        this.buffer = buffer;
        address = buffer.address();
        capacity = (int) buffer.byteSize();
    }

    /** The length is that of a received packet, and means nothing for other operations. */
    abstract void onComplete(long length);

    abstract void onError(int error);
}
