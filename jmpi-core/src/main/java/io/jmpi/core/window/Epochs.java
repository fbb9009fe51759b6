package io.jmpi.core.window;

import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.ErrorClass;
import io.jmpi.Group;
import io.jmpi.MpiException;
import io.jmpi.Request;
import io.jmpi.core.comm.Communicator;
import io.jmpi.core.operation.Context;
import io.jmpi.core.window.Target.Access;
import java.lang.invoke.VarHandle;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Opens and closes one rank's epochs on a window. The monitor guards their state, and is never held while waiting. */
final class Epochs {
    private static final Buf<byte[]> SIGNAL = Buf.of(new byte[0]);

    private final Comm comm;
    private final Context context;
    private final Checks check;
    private final Target[] targets;
    private final Origin origin;
    private final PassiveLocks locks;

    /** Null if all ranks reach all parts directly, so that a barrier will do. */
    private final @Nullable Fence fence;

    /** Whether a fence allows access to all. Accesses read it without the monitor. */
    private boolean fenced;

    private int lockedTargets;
    private boolean lockedAll;
    private Target @Nullable [] started;
    private Request @Nullable [] exposure;

    Epochs(Communicator comm, Checks check, Target[] targets, Origin origin, boolean served) {
        this.comm = comm;
        this.check = check;
        this.targets = targets;
        this.origin = origin;
        context = comm.membership().context();
        locks = new PassiveLocks(context, origin);
        fence = served ? new Fence(comm, targets, origin, Objects.requireNonNull(targets[comm.rank()].part)) : null;
    }

    boolean isFenced() {
        return fenced;
    }

    /** For calls on shared memory alone. Otherwise a loop that polls it could wait for a dead rank. */
    void requireSound(String name) {
        context.requireMessages(name);
    }

    Target accessible(String name, int rank) {
        Target target = check.target(name, rank);
        requireSound(name);
        Access access = target.access;
        if (!fenced && (access == Access.NONE || access == Access.CHANGING)) {
            throw misuse(name, rank, "no epoch is open on the target: call fence, start, lock or lockAll first");
        }
        return target;
    }

    Target locked(String name, int rank) {
        Target target = check.target(name, rank);
        if (!target.access.isLock()) {
            throw misuse(name, rank, "the target is not locked");
        }
        return target;
    }

    /** Names the epoch that is open, other than a fence's, or returns null. */
    private synchronized @Nullable String openEpoch() {
        return exposure != null ? "post has not been followed by await" : openAccess();
    }

    private @Nullable String openAccess() {
        if (started != null) {
            return "start has not been followed by complete";
        }
        return lockedAll || lockedTargets > 0 ? "a lock is still held" : null;
    }

    void requireNone(String name) {
        refuse(name, openEpoch());
    }

    private void refuse(String name, @Nullable String reason) {
        check.open(name);
        if (reason != null) {
            throw misuse(name, -1, reason);
        }
    }

    /** A call that was barred may have left its epoch half open, which is no mistake of the program's. */
    private MpiException misuse(String name, int peer, String detail) {
        context.requireMessages(name);
        return check.error(ErrorClass.RMA_SYNC, name, peer, detail);
    }

    void fence(boolean last) {
        requireNone("fence");
        try {
            VarHandle.fullFence();
            if (fence != null) {
                fence.run();
            } else {
                comm.barrier();
            }
        } finally {
            fenced = !last;
        }
    }

    void post(Group group) {
        Target[] origins = members("post", group);
        Request[] signals = new Request[2 * origins.length];
        synchronized (this) {
            refuse("post", exposure == null ? null : openEpoch());
            exposure = signals;
            VarHandle.fullFence();
            for (int i = 0; i < origins.length; i++) {
                signals[2 * i] = comm.irecv(SIGNAL, origins[i].rank, Tags.COMPLETED);
                signals[2 * i + 1] = comm.isend(SIGNAL, origins[i].rank, Tags.POSTED);
            }
        }
    }

    /** Tells whether the exposure is over, which it is if this may wait. */
    boolean endExposure(String name, boolean wait) {
        Request[] signals;
        synchronized (this) {
            check.open(name);
            signals = exposure;
        }
        if (signals == null) {
            throw misuse(name, -1, "post has not been called");
        }
        if (wait) {
            Request.awaitAll(signals);
        } else if (!Request.testAll(signals)) {
            return false;
        }
        synchronized (this) {
            exposure = null;
        }
        return true;
    }

    void start(Group group) {
        Target[] members = members("start", group);
        synchronized (this) {
            refuse("start", openAccess());
            started = members;
            fenced = false;
        }
        for (Target target : members) {
            comm.recv(SIGNAL, target.rank, Tags.POSTED);
            target.access = Access.STARTED;
        }
    }

    void complete() {
        Target[] members;
        synchronized (this) {
            check.open("complete");
            members = started;
            started = null;
        }
        if (members == null) {
            throw misuse("complete", -1, "start has not been called");
        }
        try {
            origin.flush("complete", false, members);
        } finally {
            for (Target target : members) {
                target.access = Access.NONE;
                comm.send(SIGNAL, target.rank, Tags.COMPLETED);
            }
        }
    }

    private Target[] members(String name, Group group) {
        check.open(name);
        Group all = comm.group();
        Target[] members = new Target[group.size()];
        for (int i = 0; i < members.length; i++) {
            int rank = group.translate(i, all);
            if (rank == Comm.UNDEFINED) {
                throw check.error(ErrorClass.GROUP, name, -1, "member " + i + " of the group is not in the window");
            }
            members[i] = targets[rank];
        }
        return members;
    }

    void lock(int rank, Access access) {
        Target target = check.target("lock", rank);
        synchronized (this) {
            refuse("lock", started != null || lockedAll ? openAccess() : null);
            if (target.access != Access.NONE) {
                throw misuse("lock", rank, "this rank has locked the target already");
            }
            target.access = Access.CHANGING;
            lockedTargets++;
            fenced = false;
        }
        locks.acquire("lock", target, access);
        target.access = access;
    }

    void unlock(int rank) {
        Target target;
        Access access;
        synchronized (this) {
            target = locked("unlock", rank);
            refuse("unlock", lockedAll ? "lockAll must be ended by unlockAll" : null);
            access = target.access;
            target.access = Access.CHANGING;
        }
        try {
            release("unlock", access, target);
        } finally {
            synchronized (this) {
                target.access = Access.NONE;
                lockedTargets--;
            }
        }
    }

    void lockAll(Access access) {
        check.open("lockAll");
        requireSound("lockAll");
        synchronized (this) {
            refuse("lockAll", openAccess());
            lockedAll = true;
            fenced = false;
        }
        locks.acquireAll(targets, access);
    }

    void unlockAll() {
        synchronized (this) {
            refuse("unlockAll", lockedAll ? null : "lockAll has not been called");
        }
        try {
            release("unlockAll", targets[0].access, targets);
        } finally {
            synchronized (this) {
                for (Target target : targets) {
                    target.access = Access.NONE;
                }
                lockedAll = false;
            }
        }
    }

    private void release(String name, Access access, Target... held) {
        try {
            origin.drain(held);
        } finally {
            for (Target target : held) {
                locks.release(name, target, access);
            }
            origin.flush(name, false, held);
        }
    }

    void flushAll(String name, boolean local) {
        synchronized (this) {
            refuse(name, lockedAll || lockedTargets > 0 ? null : "no target is locked");
        }
        requireSound(name);
        origin.flush(name, local, targets);
    }

    /** Releases the locks that an exception has left held, so that others do not wait for them, and completes all accesses. */
    void endAll() {
        List<Runnable> steps = new ArrayList<>();
        for (Target target : targets) {
            if (target.access.isLock()) {
                steps.add(() -> release("close", target.access, target));
            }
        }
        steps.add(() -> origin.flush("close", false, targets));
        runEach(steps);
    }

    /** Runs them all whatever fails, and then throws the first failure. */
    static void runEach(List<Runnable> steps) {
        MpiException first = null;
        for (Runnable step : steps) {
            try {
                step.run();
            } catch (MpiException e) {
                first = first == null ? e : first;
            }
        }
        if (first != null) {
            throw first;
        }
    }
}
