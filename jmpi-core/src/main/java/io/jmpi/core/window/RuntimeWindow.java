package io.jmpi.core.window;

import io.jmpi.AttributeKey;
import io.jmpi.Buf;
import io.jmpi.Comm;
import io.jmpi.ErrorClass;
import io.jmpi.Group;
import io.jmpi.MpiException;
import io.jmpi.Phase;
import io.jmpi.WindowKey;
import io.jmpi.core.comm.Communicator;
import io.jmpi.core.memory.Memory;
import io.jmpi.core.operation.Closing;
import io.jmpi.core.operation.Context;
import io.jmpi.core.operation.OperationRequest;
import io.jmpi.core.operation.RemoteWindow;
import io.jmpi.core.operation.Service;
import io.jmpi.core.window.Target.Access;
import io.jmpi.spi.BufView;
import io.jmpi.spi.Failure;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The one implementation of a window: its queries, its synchronization and its end. */
final class RuntimeWindow extends Accesses {
    private final Kind kind;
    private final Communicator comm;
    private final Part own;
    private final @Nullable OperationRequest service;
    private final @Nullable Arena arena;
    private final @Nullable RemoteWindow remote;
    private final Map<String, String> info = new ConcurrentHashMap<>();
    private volatile String label = "";

    /** The window's own communicator keeps its attributes, under these keys. */
    private final Map<WindowKey<?>, AttributeKey<?>> keys = new ConcurrentHashMap<>();

    /** It owns the communicator, the arena and its use of RDMA. It is {@code served} if some rank reaches another only by messages. */
    RuntimeWindow(
            Kind kind,
            Communicator comm,
            Target[] targets,
            boolean served,
            @Nullable Arena arena,
            @Nullable RemoteWindow remote) {
        super(comm, targets, served, remote);
        this.remote = remote;
        this.kind = kind;
        this.comm = comm;
        this.arena = arena;
        own = Objects.requireNonNull(targets[comm.rank()].part);
        service = served ? serve(comm.membership().context(), new Server(own)) : null;
    }

    private static OperationRequest serve(Context context, Server server) {
        return context.start(new Service(context, server.inbox.memory, server));
    }

    @Override
    public Kind kind() {
        return kind;
    }

    @Override
    public Group group() {
        check.open("group");
        return comm.group();
    }

    @Override
    public String name() {
        return label;
    }

    @Override
    public void setName(String name) {
        label = Objects.requireNonNull(name);
    }

    @Override
    public Map<String, String> info() {
        return Map.copyOf(info);
    }

    @Override
    public void setInfo(Map<String, String> hints) {
        info.putAll(hints);
    }

    @Override
    public <T> Optional<T> attribute(WindowKey<T> key) {
        return comm.attribute(keyFor("attribute", key));
    }

    @Override
    public <T> void setAttribute(WindowKey<T> key, T value) {
        comm.setAttribute(keyFor("setAttribute", key), value);
    }

    @Override
    public void removeAttribute(WindowKey<?> key) {
        comm.removeAttribute(keyFor("removeAttribute", key));
    }

    @SuppressWarnings("unchecked") // each is stored under a key of its type
    private <T> AttributeKey<T> keyFor(String operation, WindowKey<T> key) {
        check.open(operation);
        return (AttributeKey<T>) keys.computeIfAbsent(
                key,
                _ -> new AttributeKey<T>(
                        key.toString(),
                        (_, _) -> null,
                        (_, value) -> key.onDelete().accept(this, value)));
    }

    @Override
    public long bytes(int rank) {
        long bytes = check.target("bytes", rank).bytes;
        return kind == Kind.DYNAMIC ? 0 : bytes;
    }

    @Override
    public int unit(int rank) {
        return check.target("unit", rank).unit;
    }

    @Override
    public MemorySegment memory() {
        return memory(comm.rank());
    }

    @Override
    public MemorySegment memory(int rank) {
        Part part = check.target("memory", rank).part;
        if (part == null) {
            throw check.error(ErrorClass.WIN, "memory", rank, "the rank's part is not in shared memory");
        }
        WindowRegion region = part.whole;
        if (region == null) {
            return MemorySegment.NULL;
        }
        if (!Memory.isPlain(region.base())) {
            throw check.error(ErrorClass.WIN, "memory", -1, "no segment can stand for the window's buffer");
        }
        return Memory.segmentOf(region.base()).asSlice(region.offset(), region.bytes());
    }

    @Override
    public MemorySegment sharedMemory() {
        require(Kind.SHARED, "sharedMemory");
        return (MemorySegment) Objects.requireNonNull(own.whole).base();
    }

    @Override
    public long attach(Buf<?> memory) {
        require(Kind.DYNAMIC, "attach");
        BufView<?> view = check.exposable("attach", memory);
        return own.attach(view.base(), view.offset(), view.bytes());
    }

    @Override
    public void detach(long displacement) {
        require(Kind.DYNAMIC, "detach");
        if (!own.detach(displacement)) {
            throw check.error(ErrorClass.ARG, "detach", -1, "no memory is attached at " + displacement);
        }
    }

    private void require(Kind wanted, String name) {
        check.open(name);
        if (kind != wanted) {
            throw check.error(ErrorClass.WIN, name, -1, "the window is " + kind + ", not " + wanted);
        }
    }

    @Override
    public void fence(Promise... promises) {
        try (Phase _ = comm.asOneCall("Window.fence")) {
            epochs.fence(has(promises, Promise.NO_SUCCEED));
        }
    }

    @Override
    public void post(Group origins, Promise... promises) {
        try (Phase _ = comm.asOneCall("Window.post")) {
            epochs.post(origins);
        }
    }

    @Override
    public void start(Group group, Promise... promises) {
        try (Phase _ = comm.asOneCall("Window.start")) {
            epochs.start(group);
        }
    }

    @Override
    public void complete() {
        try (Phase _ = comm.asOneCall("Window.complete")) {
            epochs.complete();
        }
    }

    @Override
    public void await() {
        try (Phase _ = comm.asOneCall("Window.await")) {
            epochs.endExposure("await", true);
        }
    }

    @Override
    public boolean test() {
        return epochs.endExposure("test", false);
    }

    @Override
    public void lock(int target, Promise... promises) {
        if (target != Comm.PROC_NULL) {
            epochs.lock(target, access(Access.EXCLUSIVE, promises));
        }
    }

    @Override
    public void lockShared(int target, Promise... promises) {
        if (target != Comm.PROC_NULL) {
            epochs.lock(target, access(Access.SHARED, promises));
        }
    }

    @Override
    public void unlock(int target) {
        if (target != Comm.PROC_NULL) {
            epochs.unlock(target);
        }
    }

    @Override
    public void lockAll(Promise... promises) {
        epochs.lockAll(access(Access.SHARED, promises));
    }

    @Override
    public void unlockAll() {
        epochs.unlockAll();
    }

    private static Access access(Access wanted, Promise[] promises) {
        return has(promises, Promise.NO_CHECK) ? Access.UNCHECKED : wanted;
    }

    private static boolean has(Promise[] promises, Promise wanted) {
        for (Promise promise : promises) {
            if (promise == wanted) {
                return true;
            }
        }
        return false;
    }

    @Override
    public void flush(int target) {
        flush("flush", false, target);
    }

    @Override
    public void flushLocal(int target) {
        flush("flushLocal", true, target);
    }

    private void flush(String name, boolean local, int rank) {
        if (rank == Comm.PROC_NULL) {
            return;
        }
        Target target = epochs.locked(name, rank);
        epochs.requireSound(name);
        if (target.part == null) {
            origin.flush(name, local, target);
        } else {
            VarHandle.fullFence();
        }
    }

    @Override
    public void flushAll() {
        epochs.flushAll("flushAll", false);
    }

    @Override
    public void flushLocalAll() {
        epochs.flushAll("flushLocalAll", true);
    }

    @Override
    public void sync() {
        check.open("sync");
        epochs.requireSound("sync");
        VarHandle.fullFence();
    }

    @Override
    public void free() {
        try (Phase _ = comm.asOneCall("Window.free")) {
            try {
                epochs.requireNone("free");
            } catch (MpiException e) {
                if (!e.isRecoverable()) {
                    throw e;
                }
            }
            close();
        }
    }

    @Override
    public void close() {
        try (Phase _ = comm.asOneCall("Window.close")) {
            if (!check.closed) {
                check.closed = true;
                Epochs.runEach(List.of(epochs::endAll, this::leave));
            }
        }
    }

    /** If it throws, the part is still served, since other ranks may go on using it. */
    private void leave() {
        OperationRequest everyone = comm.startClosing();
        try {
            Closing.await(
                    comm.membership().context(),
                    label.isEmpty() ? "the window" : "the window " + label,
                    everyone.operation());
        } catch (MpiException e) {
            var _ = everyone.toFuture().thenRun(this::release);
            throw e;
        }
        try {
            everyone.await();
        } catch (MpiException e) {
            if (e.isRecoverable()) {
                releaseBarred();
                throw e;
            }
            String detail = "not every rank has come to close the window: "
                    + Failure.of(e).detail();
            throw new MpiException(
                    ErrorClass.PROC_ABORTED, "close", comm.rank(), e.peer().orElse(-1), detail, null);
        }
        release();
    }

    /** No rank can begin an access any more. One that is being served may still write to the program's memory. */
    private void releaseBarred() {
        if (service != null) {
            service.cancel();
            Closing.await(comm.membership().context(), "the window", service.operation());
        }
        if (remote != null) {
            remote.recall();
        }
        release();
    }

    private void release() {
        if (service != null) {
            service.cancel();
        }
        if (remote != null) {
            remote.close();
        }
        try {
            comm.close(); // it runs the callbacks of the attributes
        } finally {
            if (arena != null && comm.membership().context().home.holdings.remove(arena)) {
                arena.close();
            }
        }
    }

    @Override
    public String toString() {
        return "Window[" + (label.isEmpty() ? "" : label + ", ") + kind + ", rank " + comm.rank() + " of " + comm.size()
                + "]";
    }
}
