package io.jmpi.jni;

import org.jspecify.annotations.Nullable;

/** The calls that Java cannot make, or that would slow start-up through the Foreign Function API. Linux only. */
public final class Jni {
    private static final @Nullable String UNAVAILABLE = Loader.load();

    private static final boolean PINS_BRIEFLY = UNAVAILABLE == null && PinSupport.pinsBriefly();

    static {
        if (PINS_BRIEFLY) {
            ArrayAccess.allowBriefPins();
        }
    }

    private Jni() {}

    /** Why the other methods cannot be called, or null if they can. */
    public static @Nullable String unavailable() {
        return UNAVAILABLE;
    }

    /** Whether a call of the library may pin an array until it returns. */
    public static boolean pinsBriefly() {
        return PINS_BRIEFLY;
    }

    /**
     * Stops the collector from moving a primitive array, and returns the address of its first element. Returns 0, having
     * done nothing, where {@link PinSupport} refuses. The caller keeps the array reachable.
     */
    public static long pin(Object array) {
        return PinSupport.whyNot() == null ? enterCritical(array) : 0;
    }

    /** Undoes one {@link #pin}, given its result, from any thread. */
    public static void unpin(Object array, long address) {
        if (address != 0) {
            leaveCritical(array, address);
        }
    }

    private static native long enterCritical(Object array);

    private static native void leaveCritical(Object array, long address);

    /** Whether pinning yields the array itself. Under -Xcheck:jni it yields a copy, and denies it. */
    static native boolean pinsInPlace(Object array);

    /** Copies from or to another process. Returns 0 or an errno. */
    public static native int copy(int pid, long remoteAddress, long localAddress, long bytes, boolean toRemote);

    /**
     * Copies to another process unless the gate is shut. Returns 0 or an errno. A gate is 24 bytes that both processes
     * map, zero at first; it is shut once its first int, an errno, is not 0. One thread at a time writes through it.
     */
    public static native int writeThroughGate(long gate, int pid, long remoteAddress, long localAddress, long bytes);

    /**
     * Shuts a gate with ECANCELED. Once this returns, the process writes nothing more through it. It waits for a system
     * call that is under way, but not for a process that is stopped or dead.
     */
    public static native void shutGate(long gate, int pid);

    /** Lets a process and its descendants copy from and to this one where Yama would forbid it. The last call counts. */
    public static native void admit(int pid);

    /** Puts private pages of zeros in place of a mapping. They take no memory until they are written. */
    public static native void blank(long address, long bytes);

    /** Asks for short time slices for this thread, so that on waking it preempts a busy one. Linux 6.12 and later. */
    public static native void shortenSlice(long nanos);

    public static native String describe(int errno);
}
