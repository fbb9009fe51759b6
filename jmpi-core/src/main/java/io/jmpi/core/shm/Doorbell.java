package io.jmpi.core.shm;

import io.jmpi.core.memory.Region;
import io.jmpi.jni.SharedMemory;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * The handshake by which peers wake a rank's helper thread. It has two levels, each on a cache line of its own.
 *
 * <p><b>Urgent frames.</b> The sender publishes, fences, and swaps RUNG into the state unless it is there; the owner swaps ARMED
 * in. Whichever comes second sees the other: the sender wakes the helper, or the owner polls.
 *
 * <p><b>Any frame.</b> The owner also sets SLEEPING, fences, and looks at its rings; a sender publishes, fences, and
 * looks at SLEEPING. At least one sees the other. The word changes only when a thread goes to sleep, so in steady
 * traffic senders read it from their own cache.
 *
 * <p><b>Dozing.</b> Beside that word is one on which a waiting thread sleeps itself, in the JNI library, with the same handshake. Any
 * frame wakes it, and a post of the member that it awaits. The JNI library's doorbell.c is the twin of this class.
 */
final class Doorbell {
    static final long BYTES = 384;

    private static final long SLEEPING = 0;
    private static final long DOZING = 4;
    private static final long STATE = 128;
    private static final long POLLING = 132;
    private static final long WAKE_COUNT = 256;

    private static final int DISARMED = 0;
    private static final int ARMED = 1;
    private static final int RUNG = 2;

    final long address;

    private final Region words;
    private final boolean library;
    private volatile @Nullable Thread parkedHelper;

    Doorbell(MemorySegment words, boolean library) {
        this.words = new Region(words);
        this.library = library;
        address = words.address();
    }

    /** A peer's call after it has published something. */
    void ring(boolean urgent) {
        if (library) {
            SharedMemory.ring(address, urgent);
        } else if (mustWake(urgent)) {
            wake();
        }
    }

    boolean mustWake(boolean urgent) {
        VarHandle.fullFence();
        return (urgent ? words.acquireInt(STATE) != RUNG : isSleeping()) && words.getAndSetInt(STATE, RUNG) == ARMED;
    }

    /** The caller fences first. */
    boolean isSleeping() {
        return (words.acquireInt(SLEEPING) | (words.acquireInt(DOZING) & 1)) != 0;
    }

    /** Returns false if an urgent frame came since the last call. If {@code forAnything}, look for frames afterwards. */
    boolean arm(boolean forAnything) {
        if (library) {
            return SharedMemory.arm(address, forAnything);
        }
        boolean quiet = words.acquireInt(STATE) == ARMED || words.getAndSetInt(STATE, ARMED) != RUNG;
        if (!quiet) {
            VarHandle.fullFence(); // for the frames of senders that only saw RUNG
        }
        setSleeping(forAnything);
        return quiet;
    }

    void disarm() {
        if (library) {
            SharedMemory.disarm(address);
            return;
        }
        setSleeping(false);
        if (words.acquireInt(STATE) == ARMED) {
            words.compareAndSetInt(STATE, ARMED, DISARMED); // or else it stays RUNG
        }
    }

    private void setSleeping(boolean sleeping) {
        int value = sleeping ? 1 : 0;
        if (words.acquireInt(SLEEPING) != value) {
            words.releaseInt(SLEEPING, value);
            VarHandle.fullFence();
        }
    }

    /** Tells peers whether a thread of the owner waits, and so will copy. A swap fences: each side reads the other's. */
    void setPolling(boolean polling) {
        words.getAndSetInt(POLLING, polling ? 1 : 0);
    }

    boolean isPolling() {
        return words.acquireInt(POLLING) != 0;
    }

    void wake() {
        if (library) {
            SharedMemory.wake(address);
        } else {
            words.getAndAddInt(WAKE_COUNT, 1);
            LockSupport.unpark(parkedHelper); // null in another process, whose helper naps instead
        }
    }

    /** Sleeps unless the count of wakes has passed {@code seen}, and returns the count. It may return early. */
    int sleep(int seen, long nanos) {
        if (library) {
            return SharedMemory.sleep(address, seen, nanos);
        }
        parkedHelper = Thread.currentThread();
        VarHandle.fullFence();
        if (words.acquireInt(WAKE_COUNT) == seen) {
            LockSupport.parkNanos(nanos);
        }
        return words.acquireInt(WAKE_COUNT);
    }
}
