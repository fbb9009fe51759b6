package io.jmpi.core.memory;

import io.jmpi.jni.Jni;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Gives out the address of a base only if it can be kept valid, since another process will use it unchecked. */
public final class Addresses {
    private final Map<MemorySegment.Scope, LeasedArena> arenas = new ConcurrentHashMap<>();
    private final Notice slowPath;

    /** Tells the user, once, why arrays are not pinned. */
    public interface Notice {
        void give(String reason);
    }

    /** An address that stays valid until it is released. Holding this keeps the memory reachable. */
    public static final class Lease {
        private final Object base;
        private final long start;
        private final @Nullable LeasedArena arena;

        private Lease(Object base, long start, @Nullable LeasedArena arena) {
            this.base = base;
            this.start = start;
            this.arena = arena;
        }

        public long address(long offset) {
            return start + offset;
        }

        public void release() {
            if (arena != null) {
                arena.endLease();
            } else if (!(base instanceof MemorySegment)) {
                Jni.unpin(base, start);
            }
        }
    }

    public Addresses(Notice slowPath) {
        this.slowPath = slowPath;
    }

    public Arena newArena() {
        LeasedArena arena = new LeasedArena(arenas);
        arenas.put(arena.scope(), arena);
        return arena;
    }

    /** Returns null if the base must go through checked copies. */
    public @Nullable Lease lease(Object base, boolean heapAllowed) {
        if (base instanceof MemorySegment segment) {
            return segment.isNative() ? leaseNative(segment) : null;
        }
        if (!heapAllowed || !Memory.isPlain(base)) {
            return null;
        }
        String noPinning = NativeSupport.whyNoPinning();
        if (noPinning != null) {
            slowPath.give(noPinning);
            return null;
        }
        long start = Jni.pin(base);
        return start == 0 ? null : new Lease(base, start, null);
    }

    private @Nullable Lease leaseNative(MemorySegment segment) {
        Class<?> kind = segment.scope().getClass();
        if (kind == Unclosable.GLOBAL || kind == Unclosable.AUTOMATIC || kind == Unclosable.BUFFER) {
            return new Lease(segment, segment.address(), null);
        }
        LeasedArena arena = arenas.get(segment.scope());
        return arena != null && arena.tryLease() ? new Lease(segment, segment.address(), arena) : null;
    }

    /** The kinds of scope whose memory lives as long as it is reachable. No API says so, but their classes do. */
    private static final class Unclosable {
        static final Class<?> GLOBAL = Arena.global().scope().getClass();
        static final Class<?> AUTOMATIC = Arena.ofAuto().scope().getClass();
        static final Class<?> BUFFER =
                MemorySegment.ofBuffer(ByteBuffer.allocateDirect(1)).scope().getClass();
    }
}
