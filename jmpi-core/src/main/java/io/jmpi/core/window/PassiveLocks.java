package io.jmpi.core.window;

import io.jmpi.Comm;
import io.jmpi.core.engine.ServiceCall;
import io.jmpi.core.memory.Memory;
import io.jmpi.core.window.Target.Access;
import java.lang.invoke.VarHandle;
import java.util.concurrent.locks.LockSupport;

/** Takes and releases targets' locks: in their {@link Control} where that is in reach, or else through their service. */
final class PassiveLocks {
    private static final int SPINS = 100;
    private static final long YIELD_NANOS = 2_000_000;
    private static final long NAP_NANOS = 100_000;

    private final Comm comm;
    private final Origin origin;

    PassiveLocks(Comm comm, Origin origin) {
        this.comm = comm;
        this.origin = origin;
    }

    void acquire(String name, Target target, Access access) {
        boolean exclusive = access == Access.EXCLUSIVE;
        if (access == Access.UNCHECKED) {
            VarHandle.fullFence();
        } else if (target.part != null) {
            Control control = target.part.control;
            awaitTurn(control, control.takeTicket(exclusive), exclusive);
        } else {
            origin.tell(name, target, exclusive ? Order.LOCK_EXCLUSIVE : Order.LOCK_SHARED);
            ServiceCall grant = origin.newCall(name, target.rank);
            grant.expectReply(Tags.GRANT, Memory.NOTHING, 0, 0);
            grant.seal().join();
        }
    }

    @SuppressWarnings("ThreadPriorityCheck") // the holder may be waiting for this core
    private void awaitTurn(Control control, long ticket, boolean exclusive) {
        for (int spins = 0; spins < SPINS; spins++) {
            if (control.isServed(ticket, exclusive)) {
                return;
            }
            Thread.onSpinWait();
        }
        boolean interrupted = false;
        try {
            for (long start = System.nanoTime(); !control.isServed(ticket, exclusive); ) {
                // Makes progress, which the holder may need, and throws if the job has failed.
                var _ = comm.tryProbe(comm.rank(), Tags.NEVER_SENT);
                if (System.nanoTime() - start < YIELD_NANOS) {
                    Thread.yield();
                } else {
                    interrupted |= Thread.interrupted();
                    LockSupport.parkNanos(NAP_NANOS);
                }
            }
        } finally {
            if (interrupted) {
                Thread.currentThread().interrupt();
            }
        }
    }

    /** Starts the release, which a flush completes. Gets must be complete: a long one reads the window as it goes. */
    void release(String name, Target target, Access access) {
        boolean exclusive = access == Access.EXCLUSIVE;
        if (access == Access.UNCHECKED) {
            return;
        }
        if (target.part == null) {
            origin.confirm(name, target, exclusive ? Order.UNLOCK_EXCLUSIVE : Order.UNLOCK_SHARED);
        } else if (target.part.control.release(exclusive)) {
            origin.tell(name, target, Order.RELEASED);
        }
    }
}
