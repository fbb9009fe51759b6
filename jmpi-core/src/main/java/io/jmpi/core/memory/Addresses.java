package io.jmpi.core.memory;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Gives out the address of a base only if it can be kept valid, since another process will use it unchecked. */
public final class Addresses {
    private final Set<MemorySegment.Scope> trusted = ConcurrentHashMap.newKeySet();
    private final Notice slowPath;

    /** The leases of arrays. Under the engine's lock. */
    private final Set<Lease> pinned = new HashSet<>();

    private final List<Lease> kept = new ArrayList<>();

    /** Tells the user, once, why arrays are not pinned. */
    public interface Notice {
        void give(String reason);
    }

    /** An address that stays valid until it is released. Holding this keeps the memory reachable. */
    public final class Lease {
        private final Object base;
        private long start;

        private Lease(Object base, long start) {
            this.base = base;
            this.start = start;
        }

        public long address(long offset) {
            return start + offset;
        }

        /** A second call does nothing. */
        public void release() {
            if (pinned.remove(this) && start != 0) {
                PinBudget.ofThisHeap().unpin(base, start);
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

    public boolean pinsArrays() {
        return NativeSupport.whyNoPinning() == null;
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
        // Listed first, so that running out of memory cannot lose a pin.
        Lease lease = new Lease(base, 0);
        pinned.add(lease);
        lease.start = PinBudget.ofThisHeap().tryPin(base);
        if (lease.start == 0) {
            lease.release();
            return null;
        }
        return lease;
    }

    /** Takes over a lease whose address cannot be taken back. */
    public void keepUntilTheEnd(Lease lease) {
        kept.add(lease);
    }

    /** Whether such a lease is in memory of the scope, which then must not be freed. Under the engine's lock. */
    public boolean keeps(MemorySegment.Scope scope) {
        return kept.stream().anyMatch(lease -> Buffers.isIn(lease.base, scope));
    }

    /** Unpins what a failure has left behind. Call it once no peer and no device can use any address. */
    public void releaseAll() {
        kept.clear();
        for (Lease lease : List.copyOf(pinned)) {
            lease.release();
        }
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
