package io.jmpi.core.window;

import io.jmpi.core.operation.RemoteWindow;
import io.jmpi.core.operation.ServiceCall;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** What an origin knows of one rank of a window. */
final class Target {
    /** Why the origin may access the target. */
    enum Access {
        NONE,
        /** A thread is taking or releasing the lock. */
        CHANGING,
        STARTED,
        SHARED,
        EXCLUSIVE,
        /** Locked on the program's word that no lock conflicts. */
        UNCHECKED;

        boolean isLock() {
            return this == SHARED || this == EXCLUSIVE || this == UNCHECKED;
        }
    }

    final int rank;
    final int unit;

    /** The size of its part, or the greatest long if the window is dynamic. */
    final long bytes;

    /** Null if it is reached by messages or RDMA. */
    final @Nullable Part part;

    /** The part's memory, if jmpi has allocated it. */
    final @Nullable MemorySegment memory;

    /** Its locks, if they are in reach. They can be where its memory is not. */
    @Nullable
    Control control;

    /** Whether it is on this host. */
    boolean isNear;

    /** Whether it has RDMA. Only while the window is made. */
    boolean mayShare;

    /** How RDMA names its part, if it can reach that. */
    long shareId = RemoteWindow.NOT_SHARED;

    /** Changed by {@link Epochs}. An access that races with a change of its own epoch is the program's fault. */
    Access access = Access.NONE;

    /** The calls that may still use the program's buffers, oldest first. Under the {@link Origin}'s monitor. */
    final ArrayDeque<ServiceCall> pending = new ArrayDeque<>(0);

    /** Whether writes have been sent since the last flush was. Under the same monitor. */
    boolean dirty;

    /** The orders that are held back for it: see {@link Batches}. */
    long @Nullable [] batch;

    int batchBytes;

    Target(int rank, int unit, long bytes, @Nullable Part part, @Nullable MemorySegment memory) {
        this.rank = rank;
        this.unit = unit;
        this.bytes = bytes;
        this.part = part;
        this.memory = memory;
        control = part == null ? null : part.control;
    }

    /** The same rank, reached without messages. */
    Target inReach(Part itsPart, @Nullable MemorySegment itsMemory) {
        return new Target(rank, unit, bytes, itsPart, itsMemory);
    }
}
