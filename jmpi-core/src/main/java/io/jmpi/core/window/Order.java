package io.jmpi.core.window;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.foreign.ValueLayout.JAVA_SHORT;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;

/**
 * A reusable buffer for what an origin asks of a target: a header, the runs of the window that it touches, and their
 * data. A long access is a series of orders. One is sent to the target's service, or carried out by the origin itself.
 * A message may hold several orders, of which only the last gets an answer or has a body.
 */
final class Order {
    static final int PUT = 0;
    static final int GET = 1;
    static final int UPDATE = 2;
    static final int SWAP = 3;

    /** A put of one run of any length, whose data follows as a message of its own. */
    static final int LONG_PUT = 4;

    static final int FLUSH = 5;
    static final int LOCK_SHARED = 6;
    static final int LOCK_EXCLUSIVE = 7;
    static final int UNLOCK_SHARED = 8;
    static final int UNLOCK_EXCLUSIVE = 9;

    /** An origin on the target's host has released the lock while others were queued. */
    static final int RELEASED = 10;

    /** Takes a shared lock unless that would have to wait, and answers which. */
    static final int TRY_SHARED = 11;

    static final int MOST_DATA = 16 << 10;
    static final int MOST_RUNS = 512;

    private static final long KIND = 0;
    private static final long OPERATOR = 4;
    private static final long FETCHES = 1;
    private static final long RUNS = 2;
    private static final long BYTES = 8;
    private static final long HEADER = 16;

    /** A run is its start, and then its length. */
    private static final long RUN = 16;

    final MemorySegment memory = Arena.ofAuto().allocate(HEADER + MOST_RUNS * RUN + MOST_DATA, Long.BYTES);

    /** Where the present order starts; 0 at the origin. */
    private long at;

    /** Turns to the first order of a message that has come. */
    void rewind() {
        at = 0;
    }

    void skip() {
        at += bytes();
    }

    long offset() {
        return at;
    }

    /** Once its runs and its data are in place. */
    void end(long dataBytes) {
        memory.set(JAVA_LONG, BYTES, (data() + dataBytes + Long.BYTES - 1) & -Long.BYTES);
    }

    /** Of the whole order: a multiple of 8. */
    int bytes() {
        return (int) memory.get(JAVA_LONG, at + BYTES);
    }

    void begin(int kind, int operator, boolean fetches) {
        memory.set(JAVA_BYTE, at + KIND, (byte) kind);
        memory.set(JAVA_INT, at + OPERATOR, operator);
        memory.set(JAVA_BYTE, at + FETCHES, (byte) (fetches ? 1 : 0));
        memory.set(JAVA_SHORT, at + RUNS, (short) 0);
    }

    void addRun(long start, long length) {
        long run = data();
        memory.set(JAVA_LONG, run, start);
        memory.set(JAVA_LONG, run + Long.BYTES, length);
        memory.set(JAVA_SHORT, at + RUNS, (short) (runs() + 1));
    }

    int kind() {
        return memory.get(JAVA_BYTE, at + KIND);
    }

    int operator() {
        return memory.get(JAVA_INT, at + OPERATOR);
    }

    /** Whether the origin wants the old data back. */
    boolean fetches() {
        return memory.get(JAVA_BYTE, at + FETCHES) != 0;
    }

    int runs() {
        return memory.get(JAVA_SHORT, at + RUNS);
    }

    long start(int run) {
        return memory.get(JAVA_LONG, at + HEADER + run * RUN);
    }

    long length(int run) {
        return memory.get(JAVA_LONG, at + HEADER + run * RUN + Long.BYTES);
    }

    long totalLength() {
        long total = 0;
        for (int run = 0; run < runs(); run++) {
            total += length(run);
        }
        return total;
    }

    /** The offset of the data, once all runs are added. */
    long data() {
        return at + HEADER + runs() * RUN;
    }
}
