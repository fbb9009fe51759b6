package io.jmpi.core.window;

import io.jmpi.core.shm.Board;
import io.jmpi.core.shm.Sleepers;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * The locks of one rank's part of a window. They lie beside its memory, so origins on the host and the service that
 * acts for all others take the same ones. Every access is volatile, and so also orders the window's data.
 *
 * <p>The passive lock is a fair reader-writer ticket lock. Each of its two words counts exclusive lockers in its low
 * half and shared ones in its high half.
 *
 * @param board the one on whose sheet the words lie, if any. It is lent while it is reachable
 * @param lockers the ranks that reach these words, and may sleep until their turn
 */
record Control(
        MemorySegment words, Sleepers lockers, @Nullable Board board) {
    static final long BYTES = 256;

    private static final VarHandle WORD = ValueLayout.JAVA_LONG.varHandle();
    private static final long REQUESTS = 0;
    private static final long RELEASES = 8;
    private static final long QUEUED = 16;
    private static final long UPDATING = 128;
    private static final int SPINS = 100;
    private static final int TRIES_PER_LOOK = 4096;

    long takeTicket(boolean exclusive) {
        return (long) WORD.getAndAdd(words, REQUESTS, weight(exclusive));
    }

    /** Takes a shared lock if no exclusive one is held or asked for. */
    boolean tryShared() {
        while (true) {
            long ticket = (long) WORD.getVolatile(words, REQUESTS);
            if (!isServed(ticket, false)) {
                return false;
            } else if (WORD.compareAndSet(words, REQUESTS, ticket, ticket + weight(false))) {
                return true;
            }
        }
    }

    boolean isServed(long ticket, boolean exclusive) {
        long releases = (long) WORD.getVolatile(words, RELEASES);
        return exclusive ? releases == ticket : (int) releases == (int) ticket;
    }

    /** Tells whether the service has lockers queued, and so must be told. */
    boolean release(boolean exclusive) {
        long releases = (long) WORD.getAndAdd(words, RELEASES, weight(exclusive)) + weight(exclusive);
        if ((long) WORD.getVolatile(words, REQUESTS) != releases) {
            lockers.wake();
        }
        return (long) WORD.getVolatile(words, QUEUED) != 0;
    }

    /** The service calls this before it looks at the tickets, so that either it or a releaser sees the other. */
    void setQueued(long lockers) {
        WORD.setVolatile(words, QUEUED, lockers);
    }

    private static long weight(boolean exclusive) {
        return exclusive ? 1 : 1L << 32;
    }

    /**
     * Excludes other atomic updates. The holder works on one bounded piece and waits for nothing. The word names it, so that
     * the lock of one that has died can be taken over: the caller may hold the engine's lock, and so hear of no death.
     */
    @SuppressWarnings("ThreadPriorityCheck") // the holder may be waiting for this core
    void beginUpdate() {
        long own = lockers.ownPeer() + 1L;
        for (long tries = 1; ; tries++) {
            long holder = (long) WORD.getOpaque(words, UPDATING);
            boolean free = holder == 0 || (tries % TRIES_PER_LOOK == 0 && lockers.hasDied((int) holder - 1));
            if (free && WORD.compareAndSet(words, UPDATING, holder, own)) {
                return;
            } else if (tries < SPINS) {
                Thread.onSpinWait();
            } else {
                Thread.yield();
            }
        }
    }

    void endUpdate() {
        WORD.setRelease(words, UPDATING, 0L);
    }
}
