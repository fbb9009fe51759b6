package io.jmpi.core.engine;

import io.jmpi.Status;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** A message that came before its receive: the data of an eager one, or else what its announcement said. */
final class Arrival extends Transfer {
    /** Holds an eager message's first {@code position} bytes. Kept when the object is reused. */
    final MemorySegment storage;

    /** Whether it cost its sender no credit. */
    boolean free;

    boolean announced;
    boolean broken;
    /** Its sender has left without it. It keeps its place, so that no later message is taken for it. */
    boolean withdrawn;

    long messageId;
    boolean exposed;
    long remoteAddress;
    long remoteKey;

    // All unmatched messages, in the order of their arrival.
    @Nullable
    Arrival older;

    @Nullable
    Arrival newer;

    Arrival(Context world, long capacity) {
        super(world, "arrival");
        storage = MemorySegment.ofArray(new long[(int) Math.ceilDiv(capacity, Long.BYTES)]);
    }

    /** The peer began it. */
    @Override
    void begin() {
        position = 0;
        announced = false;
        broken = false;
        withdrawn = false;
    }

    /** Stores the next piece, and tells whether it was the last. */
    boolean store(MemorySegment from, long fromOffset, int length) {
        MemorySegment.copy(from, fromOffset, storage, position, length);
        position += length;
        return position >= bytes;
    }

    Status describe(Context in) {
        long count = bytes >> MessageTypes.shiftOf((int) signature);
        return new MessageStatus(in.rankOf(peer), (int) envelope, count, bytes, false);
    }
}
