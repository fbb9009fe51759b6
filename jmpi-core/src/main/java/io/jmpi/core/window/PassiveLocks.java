package io.jmpi.core.window;

import io.jmpi.core.memory.Memory;
import io.jmpi.core.operation.Context;
import io.jmpi.core.operation.ServiceCall;
import io.jmpi.core.progress.MemoryWait;
import io.jmpi.core.window.Target.Access;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.List;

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
        context.requireMessages(name);
        try {
            take(name, target, access);
        } catch (Error e) {
            context.engine.health.fatal = e; // it may have a ticket that nobody will give back
            throw e;
        }
    }

    /**
     * Asks all targets at once for a lock that needs no waiting. Locks are fair, so from the first that refuses, they are taken in
     * rank order: holding a later one meanwhile could deadlock.
     */
    void acquireAll(Target[] targets, Access access) {
        int first = 0;
        if (access != Access.UNCHECKED) {
            tryAll(targets);
            while (first < targets.length && targets[first].access == access) {
                first++;
            }
            for (int rank = first; rank < targets.length; rank++) {
                if (targets[rank].access == access) {
                    targets[rank].access = Access.NONE;
                    release("lockAll", targets[rank], access);
                }
            }
            origin.drain(targets);
        }
        for (int rank = first; rank < targets.length; rank++) {
            acquire("lockAll", targets[rank], access);
            targets[rank].access = access;
        }
    }

    /** Notes each shared lock that it gets, even if a target fails, so that closing gives it back. */
    private void tryAll(Target[] targets) {
        byte[] answers = new byte[targets.length];
        List<Runnable> steps = new ArrayList<>();
        List<Runnable> joins = new ArrayList<>();
        for (Target target : targets) {
            if (target.control == null) {
                steps.add(() -> {
                    origin.tell("lockAll", target, Order.TRY_SHARED);
                    ServiceCall call = origin.newCall("lockAll", target.rank);
                    call.expectReply(Tags.GRANT, answers, target.rank, 1);
                    joins.add(call.seal()::join);
                });
            }
        }
        steps.add(() -> Epochs.runEach(joins));
        try {
            Epochs.runEach(steps);
        } catch (Error e) {
            context.engine.health.fatal = e; // it may have locks that nobody will give back
            throw e;
        } finally {
            for (Target target : targets) {
                if (target.control == null ? answers[target.rank] != 0 : target.control.tryShared()) {
                    target.access = Access.SHARED;
                }
            }
        }
    }

    private void take(String name, Target target, Access access) {
        boolean exclusive = access == Access.EXCLUSIVE;
        if (access == Access.UNCHECKED) {
            VarHandle.fullFence();
        } else if (target.control != null) {
            Control control = target.control;
            awaitTurn(name, target, control, control.takeTicket(exclusive), exclusive);
        } else {
            origin.tell(name, target, exclusive ? Order.LOCK_EXCLUSIVE : Order.LOCK_SHARED);
            ServiceCall grant = origin.newCall(name, target.rank);
            grant.expectReply(Tags.GRANT, Memory.NOTHING, 0, 0);
            grant.seal().join();
        }
    }

    private void awaitTurn(String name, Target target, Control control, long ticket, boolean exclusive) {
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
            public boolean isLock() {
                return true;
            }

            @Override
            public int awaitedMember() {
                return target.part == null ? target.rank : super.awaitedMember();
            }

            @Override
            public String awaited() {
                return "the window's lock on rank " + context.peerOf(target.rank);
            }
        });
    }

    /** Starts the release, which a flush completes. Gets must be complete: a long one reads the window as it goes. */
    void release(String name, Target target, Access access) {
        boolean exclusive = access == Access.EXCLUSIVE;
        if (access == Access.UNCHECKED) {
            return;
        }
        if (target.control == null || origin.hasWritesFor(target)) {
            origin.confirm(name, target, exclusive ? Order.UNLOCK_EXCLUSIVE : Order.UNLOCK_SHARED);
        } else if (target.control.release(exclusive)) {
            origin.tell(name, target, Order.RELEASED);
        }
    }
}
