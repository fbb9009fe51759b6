package io.jmpi.core.window;

import io.jmpi.core.memory.Memory;
import io.jmpi.core.operation.Context;
import io.jmpi.core.operation.ServiceCall;
import io.jmpi.core.progress.MemoryWait;
import io.jmpi.core.window.Target.Access;
import java.lang.invoke.VarHandle;

/** Takes and releases targets' locks: in their {@link Control} where that is in reach, or else through their service. */
final class PassiveLocks {
    private static final int SPINS = 100;
    private final Context context;
    private final Origin origin;

    PassiveLocks(Context context, Origin origin) {
        this.context = context;
        this.origin = origin;
    }

    void acquire(String name, Target target, Access access) {
        try {
            take(name, target, access);
        } catch (Error e) {
            context.engine.health.fatal = e; // it may have a ticket that nobody will give back
            throw e;
        }
    }

    private void take(String name, Target target, Access access) {
        boolean exclusive = access == Access.EXCLUSIVE;
        if (access == Access.UNCHECKED) {
            VarHandle.fullFence();
        } else if (target.part != null) {
            Control control = target.part.control;
            awaitTurn(name, target.rank, control, control.takeTicket(exclusive), exclusive);
        } else {
            origin.tell(name, target, exclusive ? Order.LOCK_EXCLUSIVE : Order.LOCK_SHARED);
            ServiceCall grant = origin.newCall(name, target.rank);
            grant.expectReply(Tags.GRANT, Memory.NOTHING, 0, 0);
            grant.seal().join();
        }
    }

    private void awaitTurn(String name, int target, Control control, long ticket, boolean exclusive) {
        for (int spins = 0; spins < SPINS; spins++) {
            if (control.isServed(ticket, exclusive)) {
                return;
            }
            Thread.onSpinWait();
        }
        context.run(new MemoryWait(context.engine, context, name) {
            @Override
            protected boolean isDue() {
                return control.isServed(ticket, exclusive);
            }

            @Override
            public String awaited() {
                return "the window's lock on rank " + context.peerOf(target);
            }
        });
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
