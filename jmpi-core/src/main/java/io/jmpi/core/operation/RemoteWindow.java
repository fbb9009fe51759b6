package io.jmpi.core.operation;

import io.jmpi.core.memory.Memory;
import io.jmpi.core.progress.Engine;
import io.jmpi.core.protocol.Operation;
import io.jmpi.core.protocol.Receive;
import io.jmpi.core.transport.RemoteMemory;
import io.jmpi.datatype.ElementType;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One rank's use of RDMA for one window: the part that it shares, and its links to the parts of others. */
public final class RemoteWindow {
    /** The id of a part that only messages reach. */
    public static final long NOT_SHARED = 0;

    private final Context context;
    private final Engine engine;
    private final RemoteMemory network;
    private final int unusedTag;
    private final CommArena arena;

    // Under the engine's lock.
    private final Map<Integer, RemoteMemory.Link> links = new HashMap<>();
    private RemoteMemory.@Nullable Share share;
    private boolean closed;

    /** How many accesses use their buffers. */
    private int pending;

    /** A receive that nothing matches, posted while there are any. It fails when the window is barred, as no access would by itself. */
    private final Receive sentinel;

    private RemoteWindow(Context context, RemoteMemory network, int unusedTag) {
        this.context = context;
        this.network = network;
        this.unusedTag = unusedTag;
        engine = context.engine;
        arena = new CommArena(context.home);
        sentinel = new Receive(context, "put or get")
                .aim(Memory.NOTHING, 0, 0, ElementType.BYTE, context.rank(), unusedTag);
    }

    /**
     * Null unless RDMA reaches some member.
     *
     * @param unusedTag one with which no message is sent in the context
     */
    public static @Nullable RemoteWindow over(Context context, int unusedTag) {
        RemoteMemory network = context.home.remoteMemory();
        if (network == null || !network.canShare()) {
            return null;
        }
        boolean needed = context.engine.locked(() -> {
            for (int member = 0; member < context.size(); member++) {
                if (reaches(context, member)) {
                    return true;
                }
            }
            return false;
        });
        return needed ? new RemoteWindow(context, network, unusedTag) : null;
    }

    private static boolean reaches(Context context, int member) {
        return context.engine.protocol.routeTo(context.peerOf(member)).remoteMemory() != null;
    }

    /** For the window's memory, which then serves messages as that of {@code Comm.newArena()} does. */
    public Arena arena() {
        return arena;
    }

    /** Whether a device serves accesses, and not the target's processor. */
    public boolean isDevice() {
        return network.isDevice();
    }

    /** Lets the others access a segment of the arena, and returns the id that they need for that. */
    public long share(MemorySegment part) {
        arena.adopt(part);
        return engine.locked(() -> {
            boolean possible = part.byteSize() > 0 && engine.health.isSound();
            share = possible ? network.share(part.address(), part.byteSize()) : null;
            return share == null ? NOT_SHARED : share.id();
        });
    }

    /** Adds a put or a get to the call, which is one to the share's rank. Returns false if it must go by messages. */
    public boolean tryAccess(
            ServiceCall call, long shareId, boolean put, Object base, long offset, long position, long bytes) {
        return engine.locked(() -> {
            engine.health.require(call);
            int member = call.member;
            if (!reaches(context, member)) {
                return false;
            }
            if (pending++ == 0) {
                sentinel.beginFor(new Barring());
            }
            if (closed) {
                onBufferFree();
                return false;
            }
            RemoteMemory.Link link = links.get(member);
            if (link == null) {
                link = network.link(context.peerOf(member), shareId);
                links.put(member, link);
            }
            RemoteAccess access = new RemoteAccess(this, context, call.name, member, base, unusedTag);
            if (!access.tryStart(network, link, put, offset, position, bytes)) {
                return false;
            }
            call.attach(access);
            return true;
        });
    }

    /** Under the lock, for each access. */
    void onBufferFree() {
        if (--pending == 0 && !sentinel.isOver()) {
            sentinel.withdraw();
        }
    }

    /**
     * For a window that is barred, whose ranks close it each in their own time. Returns once no other rank can touch this
     * one's part, and no access of this one's uses its buffer.
     */
    public void recall() {
        Recall recall = new Recall();
        List<RemoteAccess> accesses = engine.locked(() -> {
            engine.health.require(recall);
            closeLinks();
            recall.begin();
            return context.home.remoteAccesses.stream()
                    .filter(access -> access.space.equals(context))
                    .toList();
        });
        Closing.await(context, "the window", recall);
        for (RemoteAccess access : accesses) {
            Closing.await(context, "the window", access);
        }
    }

    /** For a window that could not be made here. Other ranks may have made it, and begun to use the part. */
    public void abandon() {
        if (engine.health.isSound()) {
            recall();
        }
        close();
    }

    /** Once all ranks have completed their accesses, or after {@link #recall}. The arena may then be closed. */
    public void close() {
        engine.runLocked(() -> {
            if (!engine.protocol.isStopped()) {
                closeLinks();
                if (share != null) {
                    share.close();
                }
            }
        });
    }

    private void closeLinks() {
        closed = true;
        links.values().forEach(RemoteMemory.Link::close);
        links.clear();
    }

    /** Hears of the sentinel's end. */
    private final class Barring extends Operation {
        Barring() {
            super(context, "put or get");
        }

        @Override
        public void begin() {}

        @Override
        protected void partCompleted() {
            if (sentinel.failure() != null && context.whyNoMessages() != null) {
                closeLinks();
            }
        }
    }

    private final class Recall extends Operation implements Runnable {
        Recall() {
            super(context, "close");
        }

        @Override
        public void begin() {
            engine.progress.outsideWaits++;
            if (share == null) {
                run();
            } else {
                share.recall(this);
            }
        }

        @Override
        public void run() {
            engine.progress.outsideWaits--;
            complete();
        }
    }
}
