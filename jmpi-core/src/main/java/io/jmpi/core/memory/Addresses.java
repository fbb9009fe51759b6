package io.jmpi.core.memory;

import io.jmpi.jni.Jni;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Gives out the address of a base only if it can be kept valid, since another process will use it unchecked. */
public final class Addresses {
    private final Set<MemorySegment.Scope> trusted = ConcurrentHashMap.newKeySet();
    private final Notice slowPath;

    /** Tells the user, once, why arrays are not pinned. */
    public interface Notice {
        void give(String reason);
    }

    /** An address that stays valid until it is released. Holding this keeps the memory reachable. */
    public static final class Lease {
        private final Object base;
        private final long start;

        private Lease(Object base, long start) {
            this.base = base;
            this.start = start;
        }

        public long address(long offset) {
            return start + offset;
        }

        public void release() {
            if (!(base instanceof MemorySegment)) {
                Jni.unpin(base, start);
            }
        }
    }

    public Addresses(Notice slowPath) {
        this.slowPath = slowPath;
    }

    /** Vouches that the scope will not close while one of its addresses is out. */
    public void trust(MemorySegment.Scope scope) {
        trusted.add(scope);
    }

    public void distrust(MemorySegment.Scope scope) {
        trusted.remove(scope);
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
        return start == 0 ? null : new Lease(base, start);
    }

    private @Nullable Lease leaseNative(MemorySegment segment) {
        Class<?> kind = segment.scope().getClass();
        boolean unclosable = kind == Unclosable.GLOBAL || kind == Unclosable.AUTOMATIC || kind == Unclosable.BUFFER;
        return unclosable || trusted.contains(segment.scope()) ? new Lease(segment, segment.address()) : null;
    }

    /** The kinds of scope whose memory lives as long as it is reachable. No API says so, but their classes do. */
    private static final class Unclosable {
        static final Class<?> GLOBAL = Arena.global().scope().getClass();
        static final Class<?> AUTOMATIC = Arena.ofAuto().scope().getClass();
        static final Class<?> BUFFER =
                MemorySegment.ofBuffer(ByteBuffer.allocateDirect(1)).scope().getClass();
    }
}
