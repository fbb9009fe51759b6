package io.jmpi.jni;

import org.jspecify.annotations.Nullable;

/**
 * The primitives of shared memory, each in one call. The classes of {@code io.jmpi.core.shm} explain the layouts, and have
 * a twin of each call in Java. Arrays are given as to {@link ArrayAccess}. Only once {@link Jni#unavailable} has returned
 * null.
 */
public final class SharedMemory {
    /** What a call returns if what it expects is not there, or else if this very word would be its result. */
    public static final long UNMET = Long.MIN_VALUE + 1;

    /** No ring has this head, since a payload takes whole cache lines. */
    public static final long NO_HEAD = -1;

    private SharedMemory() {}

    /**
     * Writes a frame and rings the doorbell, or returns false if the ring is full.
     *
     * @param writer the sender's rank, or its complement if the ring has other writers too
     * @param array if null, {@code offset} is the payload, of 0 or 8 bytes
     */
    public static native boolean writeFrame(
            long ring,
            long doorbell,
            int writer,
            int kind,
            long first,
            long second,
            @Nullable Object array,
            int arrayKind,
            long offset,
            int bytes);

    /** For a frame that Java has written to a lane: prefetches the next lines, and rings the doorbell. */
    public static native void followFrame(long ring, long doorbell, int bytes, boolean urgent);

    /**
     * Writes a range of an array as frames with empty words, as far as the ring has room, and rings the doorbell. Returns
     * their number, which is 0 if the array cannot be pinned. The range is not checked.
     */
    public static native int writePieces(
            long ring, long doorbell, int writer, int kind, Object array, long offset, int bytes, int pieceBytes);

    /**
     * Stores the head of the ring that was read last, unless it is {@link #NO_HEAD}. Then copies the first five words of the next frames of one ring,
     * trying the rings in turn. Returns that ring's number times 256 plus the number of frames, or 0.
     *
     * @param lanes a bit for each open lane; the inbox is ring 0, and lane n is ring n + 1
     * @param spinNanos for how long it goes on trying
     */
    public static native int readHeaders(
            long inbox, long lanes, int lastRing, long head, long[] into, int most, int spinNanos);

    /**
     * Consumes the ring's next frame, if that has this kind and first word, its length as its second, and whole elements that
     * fit the room. Copies its payload, and returns the length, or else {@link #UNMET}.
     *
     * @param array if null, the payload must fill the room, of 8 bytes, and is returned itself
     */
    public static native long takeFrame(
            long ring,
            int kind,
            long first,
            @Nullable Object array,
            int arrayKind,
            long offset,
            long room,
            int spinNanos);

    /**
     * Stores the ring's head. Then consumes its next frames into the array while they have this sender and kind, urgent or not,
     * and fit the room, which is not checked. Returns their number in the upper half, and their bytes in the lower.
     *
     * @param spinNanos how long it waits for each
     */
    public static native long takePieces(
            long ring, long head, int sender, int kind, Object array, long offset, int room, int spinNanos);

    /**
     * Returns once a ring has a frame or has been read, the long at {@code watched} is not {@code seen}, or the time is up.
     * It spins at first, and then yields or dozes. Returns whether its last yield let another thread run.
     *
     * @param watched an address, or 0
     */
    public static native boolean linger(
            long doorbell, long inbox, long lanes, long watched, long seen, int spinNanos, int nanos);

    /** Lets the owner's threads sleep on the doorbell where a yield does not pay, or {@code always}. Every peer must have the library. */
    public static native void allowDozing(long doorbell, boolean always);

    /** With acquire order. */
    public static native long load(long address);

    public static native void ring(long doorbell, boolean urgent);

    public static native boolean arm(long doorbell, boolean forAnything);

    public static native void disarm(long doorbell);

    public static native void wake(long doorbell);

    /** Sleeps while the doorbell's count of wakes is {@code seen}, and returns the count. It may return early. */
    public static native int sleep(long doorbell, int seen, long nanos);
}
