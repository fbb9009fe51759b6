package io.jmpi.core.file;

import io.jmpi.Comm;
import io.jmpi.Datatype;
import io.jmpi.Op;
import io.jmpi.Window;
import java.util.concurrent.locks.LockSupport;

/**
 * The shared pointer and the lock of atomic mode, in a window on rank 0, which need not take part. The lock is a ticket
 * lock, because a window's own locks belong to a rank and would not keep its threads apart.
 */
final class SharedCells {
    private static final int HOLDER = 0;
    private static final int POINTER = 0;
    private static final int NEXT_TICKET = 1;
    private static final int NOW_SERVING = 2;
    private static final int CELLS = 3;
    private static final long FIRST_NAP_NANOS = 10_000;
    private static final long LONGEST_NAP_NANOS = 1_000_000;

    private final Window window;

    /** Collective. */
    SharedCells(Comm comm) {
        window = Window.allocate(comm, comm.rank() == HOLDER ? CELLS : 0, Datatype.LONG);
        window.lockShared(HOLDER, Window.Promise.NO_CHECK);
    }

    /** Returns where the pointer was. */
    long advancePointer(long elements) {
        return add(POINTER, elements);
    }

    void setPointer(long position) {
        window.fetchAndOpLong(position, Window.REPLACE, HOLDER, POINTER);
    }

    void lock() {
        long ticket = add(NEXT_TICKET, 1);
        boolean interrupted = false;
        try {
            for (long nap = FIRST_NAP_NANOS;
                    add(NOW_SERVING, 0) != ticket;
                    nap = Math.min(2 * nap, LONGEST_NAP_NANOS)) {
                interrupted |= Thread.interrupted();
                LockSupport.parkNanos(nap);
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    void unlock() {
        add(NOW_SERVING, 1);
    }

    private long add(int cell, long amount) {
        return window.fetchAndOpLong(amount, Op.SUM, HOLDER, cell);
    }

    void close() {
        window.close();
    }
}
