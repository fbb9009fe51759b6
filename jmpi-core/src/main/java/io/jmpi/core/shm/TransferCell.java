package io.jmpi.core.shm;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.MemorySegment;

/**
 * The cache line, in the sender's mailbox, through which two ranks share the copying of one message. The receiver takes
 * chunks from the front and the sender from the back, so each keeps to the same memory from one message to the next.
 */
final class TransferCell {
    private static final long UNCLAIMED = 0; // first chunk:32, end chunk:32
    private static final long DESTINATION = 8;
    private static final long BYTES = 16; // 0 until the receiver opens the cell
    private static final long UNFINISHED = 24;
    private static final long USERS = 28;
    private static final long ERRNO = 32;

    private final MemorySegment words;

    TransferCell(MemorySegment words) {
        this.words = words;
    }

    /** The sender's call. Fails while the last receiver still looks at the cell. */
    boolean tryReserve() {
        if ((int) Words.INT.getAcquire(words, USERS) != 0) {
            return false;
        }
        words.fill((byte) 0);
        Words.INT.setRelease(words, USERS, 1);
        return true;
    }

    /** The receiver's call. */
    void open(long destination, long bytes, int chunks) {
        int _ = (int) Words.INT.getAndAdd(words, USERS, 1);
        words.set(JAVA_LONG, UNCLAIMED, chunks);
        words.set(JAVA_LONG, DESTINATION, destination);
        Words.INT.setOpaque(words, UNFINISHED, chunks);
        Words.LONG.setRelease(words, BYTES, bytes);
    }

    long openedBytes() {
        return (long) Words.LONG.getAcquire(words, BYTES);
    }

    long destination() {
        return words.get(JAVA_LONG, DESTINATION);
    }

    boolean hasUnclaimed() {
        long range = (long) Words.LONG.getAcquire(words, UNCLAIMED);
        return (int) (range >>> 32) < (int) range;
    }

    /** Returns a chunk's number, or -1. */
    int claim(boolean fromFront) {
        while (true) {
            long range = (long) Words.LONG.getAcquire(words, UNCLAIMED);
            int first = (int) (range >>> 32);
            int end = (int) range;
            if (first >= end) {
                return -1;
            }
            long rest = fromFront ? range + (1L << 32) : range - 1;
            if ((boolean) Words.LONG.compareAndSet(words, UNCLAIMED, range, rest)) {
                return fromFront ? first : end - 1;
            }
        }
    }

    /** Returns whether this was the last chunk. */
    boolean finishChunk(int errno) {
        if (errno != 0) {
            Words.INT.setRelease(words, ERRNO, errno);
        }
        return (int) Words.INT.getAndAdd(words, UNFINISHED, -1) == 1;
    }

    boolean isFinished() {
        return (int) Words.INT.getAcquire(words, UNFINISHED) == 0;
    }

    int errno() {
        return (int) Words.INT.getAcquire(words, ERRNO);
    }

    void release() {
        int _ = (int) Words.INT.getAndAdd(words, USERS, -1);
    }
}
