package io.jmpi.jni;

import org.jspecify.annotations.Nullable;

/** The calls that Java cannot make, or that would slow start-up through the Foreign Function API. Linux only. */
public final class Jni {
    private static final @Nullable String UNAVAILABLE = Loader.load();

    private Jni() {}

    /** Why the other methods cannot be called, or null if they can. */
    public static @Nullable String unavailable() {
        return UNAVAILABLE;
    }

    /**
     * Stops the collector from moving a primitive array, and returns the address of its first element, or 0. Only G1 and
     * Shenandoah go on collecting meanwhile; the others hang. The caller keeps the array reachable.
     */
    public static native long pin(Object array);

    /** Undoes one {@link #pin}, from any thread. */
    public static native void unpin(Object array, long address);

    /** Whether pinning yields the array itself. Under -Xcheck:jni it yields a copy, and denies it. */
    public static native boolean pinsInPlace(Object array);

    /** Copies from or to another process. Returns 0 or an errno. */
    public static native int copy(int pid, long remoteAddress, long localAddress, long bytes, boolean toRemote);

    /** Lets the user's other processes copy from and to this one where Yama would forbid it. */
    public static native void allowCopies();

    /** Asks for short time slices for this thread, so that on waking it preempts a busy one. Linux 6.12 and later. */
    public static native void shortenSlice(long nanos);

    /** Asks for so many cache lines of 64 bytes without waiting for them, which no Java operation does. */
    public static native void prefetchForWriting(long address, int lines);

    public static native String describe(int errno);

    /** Sleeps while the shared int has the expected value, at most for the time. It may return early. */
    public static native void futexWait(long address, int expected, long nanos);

    public static native void futexWake(long address);
}
