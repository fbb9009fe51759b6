package io.jmpi.collectives.shape;

import io.jmpi.core.schedule.Slice;

/** A slice cut into parts whose lengths differ by one element at most, the longer ones first. Parts may be empty. */
public record Split(Slice whole, int parts) {
    /** Bounds the steps of a pipelined schedule, whatever the size of the message. */
    public static final int MOST_PIECES = 16 * 1024;

    /** Cuts into pieces of at most that many elements, unless they would be too many. There is at least one. */
    public static Split intoPieces(Slice whole, long pieceCount) {
        return new Split(whole, Math.clamp(Math.ceilDiv(whole.count(), Math.max(1, pieceCount)), 1, MOST_PIECES));
    }

    public Slice part(int index) {
        return range(index, 1);
    }

    /** Consecutive parts as one slice. */
    public Slice range(int first, int count) {
        return whole.part(start(first), start(first + count) - start(first));
    }

    /** Where a part starts in the whole. The index may equal {@code parts}. */
    public long start(int index) {
        return whole.count() / parts * index + Math.min(index, whole.count() % parts);
    }
}
