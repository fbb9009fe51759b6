package mpi;

import io.jmpi.Buf;
import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.Window;
import java.nio.Buffer;
import java.util.IdentityHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Memory that ranks expose to one-sided calls. Sizes and displacement units count elements of the buffer that is given
 * with them. Errors end the job until another handler is set.
 */
public final class Win implements Freeable {
    /** The handle of no window. */
    public static final int WIN_NULL = 0;

    /** Allocates memory for each rank. */
    public static final int FLAVOR_PRIVATE = 0;

    /** Allocates memory that the ranks, all of one host, share. */
    public static final int FLAVOR_SHARED = 1;

    private final Attributes attributes = new Attributes();
    private final IdentityHashMap<Buffer, Long> attached = new IdentityHashMap<>();
    private final int ownRank;
    private @Nullable Window window;
    private Errhandler handler = MPI.ERRORS_ARE_FATAL;
    private boolean noLocks;

    /** Collective: exposes the first {@code size} elements of a buffer, or all if it has fewer. */
    public Win(Buffer base, int size, int dispUnit, Info info, Comm comm) throws MPIException {
        ownRank = comm.getRank();
        try {
            Buf<?> memory = WinArguments.exposed(base, size);
            open(Window.create(comm.peer(), memory, WinArguments.unit(memory, dispUnit)), info);
        } catch (RuntimeException e) {
            throw comm.fail(e);
        }
    }

    /** Collective: allocates memory, which only one-sided calls reach. The buffer gives the size of an element. */
    public Win(int size, int dispUnit, Info info, Comm comm, Buffer base, int flavor) throws MPIException {
        ownRank = comm.getRank();
        try {
            open(WinArguments.allocate(comm.peer(), Storage.whole(base), size, dispUnit, flavor), info);
        } catch (RuntimeException e) {
            throw comm.fail(e);
        }
    }

    /** Collective: a window with no memory until some is attached. */
    public Win(Info info, Comm comm) throws MPIException {
        ownRank = comm.getRank();
        try {
            open(Window.dynamic(comm.peer()), info);
        } catch (RuntimeException e) {
            throw comm.fail(e);
        }
    }

    private void open(Window made, Info info) {
        window = made;
        hint(info);
    }

    private void hint(Info info) {
        window().setInfo(info.hints());
        noLocks = Boolean.parseBoolean(window().info().get("no_locks"));
    }

    private Window window() {
        if (window == null) {
            throw new MpiException(ErrorClass.WIN, "the window has been freed");
        }
        return window;
    }

    private Window lockable() {
        if (noLocks) {
            throw new MpiException(ErrorClass.RMA_SYNC, "the window has the hint no_locks");
        }
        return window();
    }

    private MPIException fail(RuntimeException e) {
        return Errors.fail(handler, e);
    }

    /** Exposes the first elements of a buffer in a dynamic window. */
    public void attach(Buffer base, int size) throws MPIException {
        Guard.run(handler, () -> attached.put(base, window().attach(WinArguments.exposed(base, size))));
    }

    /** Withdraws a buffer that was attached. */
    public void detach(Buffer base) throws MPIException {
        Guard.run(handler, () -> {
            Long displacement = attached.remove(base);
            if (displacement == null) {
                throw Errors.of(MPI.ERR_BASE, "the buffer is not attached to this window");
            }
            window().detach(displacement);
        });
    }

    /** Its ranks. */
    public Group getGroup() throws MPIException {
        return Guard.get(handler, () -> new Group(window().group()));
    }

    /** Writes to the target. */
    public void put(
            Buffer origin,
            int orgCount,
            Datatype orgType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType)
            throws MPIException {
        try {
            window().put(orgType.view(origin, orgCount), targetRank, targetDisp, targetCount, targetType.type());
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** As {@link #put}, with a request that completes when the buffers are free. */
    public final Request rPut(
            Buffer origin,
            int orgCount,
            Datatype orgType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType)
            throws MPIException {
        try {
            return new Request(
                    window().rput(
                                    orgType.view(origin, orgCount),
                                    targetRank,
                                    targetDisp,
                                    targetCount,
                                    targetType.type()),
                    handler);
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** Reads from the target. */
    public void get(
            Buffer origin,
            int orgCount,
            Datatype orgType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType)
            throws MPIException {
        try {
            window().get(orgType.view(origin, orgCount), targetRank, targetDisp, targetCount, targetType.type());
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** As {@link #get}, with a request that completes when the buffers are free. */
    public final Request rGet(
            Buffer origin,
            int orgCount,
            Datatype orgType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType)
            throws MPIException {
        try {
            return new Request(
                    window().rget(
                                    orgType.view(origin, orgCount),
                                    targetRank,
                                    targetDisp,
                                    targetCount,
                                    targetType.type()),
                    handler);
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** Combines data into the target. */
    public void accumulate(
            Buffer origin,
            int orgCount,
            Datatype orgType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType,
            Op op)
            throws MPIException {
        try {
            window().accumulate(
                            WinArguments.operand(origin, orgCount, orgType, op),
                            WinArguments.operator(op, orgType),
                            targetRank,
                            targetDisp,
                            targetCount,
                            targetType.type());
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** As {@link #accumulate}, with a request that completes when the buffers are free. */
    public Request rAccumulate(
            Buffer origin,
            int orgCount,
            Datatype orgType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType,
            Op op)
            throws MPIException {
        try {
            return new Request(
                    window().raccumulate(
                                    WinArguments.operand(origin, orgCount, orgType, op),
                                    WinArguments.operator(op, orgType),
                                    targetRank,
                                    targetDisp,
                                    targetCount,
                                    targetType.type()),
                    handler);
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** Combines data into the target, and fetches what was there. */
    public void getAccumulate(
            Buffer origin,
            int orgCount,
            Datatype orgType,
            Buffer resultAddr,
            int resultCount,
            Datatype resultType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType,
            Op op)
            throws MPIException {
        try {
            window().getAccumulate(
                            WinArguments.optionalOperand(origin, orgCount, orgType, op),
                            resultType.view(resultAddr, resultCount),
                            WinArguments.operator(op, resultType),
                            targetRank,
                            targetDisp,
                            targetCount,
                            targetType.type());
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** As {@link #getAccumulate}, with a request that completes when the buffers are free. */
    public Request rGetAccumulate(
            Buffer origin,
            int orgCount,
            Datatype orgType,
            Buffer resultAddr,
            int resultCount,
            Datatype resultType,
            int targetRank,
            int targetDisp,
            int targetCount,
            Datatype targetType,
            Op op)
            throws MPIException {
        try {
            return new Request(
                    window().rgetAccumulate(
                                    WinArguments.optionalOperand(origin, orgCount, orgType, op),
                                    resultType.view(resultAddr, resultCount),
                                    WinArguments.operator(op, resultType),
                                    targetRank,
                                    targetDisp,
                                    targetCount,
                                    targetType.type()),
                    handler);
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** Fetches one element, and replaces it if it equals the one to compare with. */
    public void compareAndSwap(
            Buffer origin, Buffer compareAddr, Buffer resultAddr, Datatype targetType, int targetRank, int targetDisp)
            throws MPIException {
        try {
            window().compareAndSwap(
                            targetType.view(origin, 1),
                            targetType.view(compareAddr, 1),
                            targetType.view(resultAddr, 1),
                            targetRank,
                            targetDisp);
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** {@link #getAccumulate} of one element. */
    public void fetchAndOp(Buffer origin, Buffer resultAddr, Datatype dataType, int targetRank, int targetDisp, Op op)
            throws MPIException {
        try {
            window().fetchAndOp(
                            WinArguments.optionalOperand(origin, 1, dataType, op),
                            dataType.view(resultAddr, 1),
                            WinArguments.operator(op, dataType),
                            targetRank,
                            targetDisp);
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** Collective: completes all accesses, and begins an epoch. */
    public void fence(int assertion) throws MPIException {
        Guard.run(handler, () -> window().fence(WinArguments.promises(assertion)));
    }

    /** Begins an epoch of access to these targets. */
    public void start(Group group, int assertion) throws MPIException {
        Guard.run(handler, () -> window().start(group.group(), WinArguments.promises(assertion)));
    }

    /** Ends the epoch of {@link #start}. */
    public void complete() throws MPIException {
        Guard.run(handler, () -> window().complete());
    }

    /** Exposes this rank's memory to these origins. */
    public void post(Group group, int assertion) throws MPIException {
        Guard.run(handler, () -> window().post(group.group(), WinArguments.promises(assertion)));
    }

    /** Waits until the origins of {@link #post} have completed. */
    public void waitFor() throws MPIException {
        Guard.run(handler, () -> window().await());
    }

    /** Completes the accesses to a rank, and releases its lock. */
    public void unlock(int rank) throws MPIException {
        Guard.run(handler, () -> window().unlock(rank));
    }

    /** Completes all accesses, and releases the locks of {@link #lockAll}. */
    public void unlockAll() throws MPIException {
        Guard.run(handler, () -> window().unlockAll());
    }

    /** Orders this thread's loads and stores to the window. */
    public void sync() throws MPIException {
        Guard.run(handler, () -> window().sync());
    }

    /** Completes the accesses to a locked rank. */
    public void flush(int targetRank) throws MPIException {
        Guard.run(handler, () -> window().flush(targetRank));
    }

    /** Completes the accesses to all locked ranks. */
    public void flushAll() throws MPIException {
        Guard.run(handler, () -> window().flushAll());
    }

    /** Frees the buffers of the accesses to a locked rank. */
    public void flushLocal(int targetRank) throws MPIException {
        Guard.run(handler, () -> window().flushLocal(targetRank));
    }

    /** Frees the buffers of the accesses to all locked ranks. */
    public void flushLocalAll() throws MPIException {
        Guard.run(handler, () -> window().flushLocalAll());
    }

    /** Does what {@link #waitFor} does if that needs no waiting, and tells whether it did. */
    public boolean test() throws MPIException {
        return Guard.get(handler, () -> window().test());
    }

    /** Takes a lock of type {@link MPI#LOCK_EXCLUSIVE} or {@link MPI#LOCK_SHARED} on a rank. */
    public void lock(int lockType, int rank, int assertion) throws MPIException {
        Guard.run(handler, () -> WinArguments.lock(lockable(), lockType, rank, assertion));
    }

    /** Takes a shared lock on every rank. */
    public void lockAll(int assertion) throws MPIException {
        Guard.run(handler, () -> lockable().lockAll(WinArguments.promises(assertion)));
    }

    /** Sets what a failed call does. */
    public void setErrhandler(Errhandler errhandler) throws MPIException {
        Guard.run(handler, this::window);
        handler = errhandler;
    }

    /** What a failed call does. */
    public Errhandler getErrhandler() throws MPIException {
        MPI.check();
        return handler;
    }

    /** Hands an error code to the handler. */
    public void callErrhandler(int errorCode) throws MPIException {
        MPI.check();
        Errors.call(handler, errorCode);
    }

    /** A new key for attributes. */
    public static int createKeyval() throws MPIException {
        return Guard.get(Attributes::createKey);
    }

    /** Gives up a key. */
    public static void freeKeyval(int keyval) throws MPIException {
        Guard.run(() -> Attributes.freeKey(keyval));
    }

    /** Stores a copy of a serializable value. */
    public void setAttr(int keyval, Object value) throws MPIException {
        Guard.run(handler, () -> attributes.set(keyval, value));
    }

    /** A copy of the value, or null if there is none. The predefined size and unit are in bytes. */
    public @Nullable Object getAttr(int keyval) throws MPIException {
        try {
            if (keyval == MPI.WIN_SIZE) {
                return (int) Math.min(window().bytes(ownRank), Integer.MAX_VALUE);
            } else if (keyval == MPI.WIN_DISP_UNIT) {
                return window().unit(ownRank);
            } else if (keyval == MPI.WIN_BASE) {
                return window().memory().address();
            }
            return attributes.get(keyval);
        } catch (RuntimeException e) {
            throw fail(e);
        }
    }

    /** Removes a value. */
    public void deleteAttr(int keyval) throws MPIException {
        Guard.run(handler, () -> attributes.delete(keyval));
    }

    /** The hints that have been set. */
    public Info getInfo() throws MPIException {
        return Guard.get(handler, () -> new Info(window().info()));
    }

    /** Adds hints, or replaces them. */
    public void setInfo(Info info) throws MPIException {
        Guard.run(handler, () -> hint(info));
    }

    /** Its name on this rank. */
    public String getName() throws MPIException {
        return Guard.get(handler, () -> window().name());
    }

    /** Names it on this rank. */
    public void setName(String name) throws MPIException {
        Guard.run(handler, () -> window().setName(name));
    }

    /** Collective: releases the window. */
    @Override
    public void free() throws MPIException {
        Guard.run(handler, () -> window().free());
        window = null;
    }
}
