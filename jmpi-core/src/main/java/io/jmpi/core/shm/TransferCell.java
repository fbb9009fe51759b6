package io.jmpi.core.shm;

import io.jmpi.core.memory.Region;
import io.jmpi.jni.Jni;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;

/**
 * The cache line, in the sender's mailbox, through which two ranks share the copying of one message. The receiver takes
 * chunks from the front and the sender from the back, so each keeps to the same memory from one message to the next.
 */
final class TransferCell {
    static final int ECANCELED = 125;

    private static final long UNCLAIMED = 0; // first chunk:32, end chunk:32
    private static final long DESTINATION = 8;
    private static final long BYTES = 16; // 0 until the receiver opens the cell
    private static final long UNFINISHED = 24;
    private static final long USERS = 28;
    private static final long GATE = 32; // of Jni.writeThroughGate
    private static final long ERRNO = GATE;

    private final Region words;

    TransferCell(MemorySegment words) {
        this.words = new Region(words);
    }

    /** The sender's call. Fails while the last receiver still looks at the cell. */
    boolean tryReserve() {
        if (words.acquireInt(USERS) != 0) {
            return false;
        }
        words.clear();
        words.releaseInt(USERS, 1);
        return true;
    }

    /** The receiver's call. */
    void open(long destination, long bytes, int chunks) {
        words.getAndAddInt(USERS, 1);
        words.setLong(UNCLAIMED, chunks);
        words.setLong(DESTINATION, destination);
        words.releaseInt(UNFINISHED, chunks);
        words.releaseLong(BYTES, bytes);
    }

    long openedBytes() {
        return words.acquireLong(BYTES);
    }

    long destination() {
        return words.getLong(DESTINATION);
    }

    boolean hasUnclaimed() {
        long range = words.acquireLong(UNCLAIMED);
        return (int) (range >>> 32) < (int) range;
    }

    /** Returns a chunk's number, or -1. */
    int claim(boolean fromFront) {
        while (true) {
            long range = words.acquireLong(UNCLAIMED);
            int first = (int) (range >>> 32);
            int end = (int) range;
            if (first >= end) {
                return -1;
            }
            long rest = fromFront ? range + (1L << 32) : range - 1;
            if (words.compareAndSetLong(UNCLAIMED, range, rest)) {
                return fromFront ? first : end - 1;
            }
        }
    }

    /** Returns whether this was the last chunk. */
    boolean finishChunk(int errno) {
        if (errno != 0) {
            words.compareAndSetInt(ERRNO, 0, errno);
        }
        return words.getAndAddInt(UNFINISHED, -1) == 1;
    }

    /** The sender's call. The receiver reads the error after its last copy, so it sees this if it saw a later write. */
    void revoke() {
        words.releaseInt(ERRNO, ECANCELED);
        VarHandle.fullFence();
    }

    /** The sender's call. Returns 0 or an errno. */
    int write(int receiverPid, long destination, long source, long bytes) {
        return Jni.writeThroughGate(words.address(GATE), receiverPid, destination, source, bytes);
    }

    /** The receiver's call. Once it returns, the sender writes nothing more, and its send fails. */
    void refuseWrites(int senderPid) {
        Jni.shutGate(words.address(GATE), senderPid);
    }

    boolean isFinished() {
        return words.acquireInt(UNFINISHED) == 0;
    }

    int errno() {
        return words.acquireInt(ERRNO);
    }

    /** The sender's call, for a receiver that has died. */
    void free() {
        words.releaseInt(USERS, 0);
    }

    void release() {
        words.getAndAddInt(USERS, -1);
    }
}
