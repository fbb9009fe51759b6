package io.jmpi.fabric;

import io.jmpi.MpiException;
import io.jmpi.core.memory.Region;
import io.jmpi.fabric.OneSidedWire.Rights;
import io.jmpi.fabric.RmaWire.Registration;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The rank's registered buffers for data that the wire cannot reach where it lies. Each is made when it is first needed,
 * and has a registration of its own, so that one can be taken from a lost peer.
 */
final class Staging {
    static final int LARGE_BYTES = 256 << 10;
    static final int SMALL_BYTES = 4 << 10;

    /** Of one kind for one peer: enough to overlap both copies with the transfer, and to leave some for other peers. */
    static final int LARGE_PER_PEER = 4;

    private static final int LARGE_COUNT = 8;
    private static final int SMALL_COUNT = 32;

    /** How many are made at most in place of those that lost peers hold. */
    private static final int SPARES = 128;

    static final int OPERATIONS = 2 * LARGE_COUNT + 3 * SMALL_COUNT + 1 + SPARES;
    static final long MOST_BYTES = 2L * LARGE_COUNT * LARGE_BYTES + (SMALL_COUNT + 1L) * SMALL_BYTES;

    /** After a refusal, which the end of another registration may cure. */
    static final long RETRY_NANOS = TimeUnit.SECONDS.toNanos(1);

    /** For data on its way out. It waits for the peer's landing buffers, so the two must not be one pool. */
    final Pool outgoing = new Pool(LARGE_BYTES, LARGE_COUNT, Rights.READ);

    final Pool landing = new Pool(LARGE_BYTES, LARGE_COUNT, Rights.NONE);
    final Pool small = new Pool(SMALL_BYTES, SMALL_COUNT, Rights.NONE);

    /** Operations with no buffer, for memory that is registered itself. */
    final Pool bare = new Pool(0, SMALL_COUNT, Rights.NONE);

    /** The same for the reads that confirm writes. */
    final Pool confirming = new Pool(0, SMALL_COUNT, Rights.NONE);

    /** The bytes that were copied into and out of the buffers. */
    long bytesCopied;

    private final OneSidedWire wire;
    private final Clock clock;
    private final Pool forScratch = new Pool(SMALL_BYTES, 1, Rights.NONE);
    private @Nullable Buffer scratch;
    private int spares = SPARES;
    private int inFlight;

    Staging(OneSidedWire wire, Clock clock) {
        this.wire = wire;
        this.clock = clock;
    }

    /** Memory that any number of reads may write to, since nobody looks at it. Null if it cannot be had. */
    @Nullable
    Buffer scratch() {
        if (scratch == null) {
            scratch = forScratch.take();
        }
        return scratch;
    }

    boolean hasTransfersInFlight() {
        return inFlight > 0;
    }

    /** Buffers of one size. */
    final class Pool {
        final int bufferBytes;

        private final int most;
        private final Rights rights;
        private final ArrayDeque<Buffer> free = new ArrayDeque<>(0);

        /** Its buffers, free or not, but for those that were written off. */
        private int usable;

        /** How many it may still make without a spare. */
        private int unmade;

        /** Memory that could not be registered, and when that was. */
        private @Nullable MemorySegment refused;

        private long refusedAt;

        private Pool(int bufferBytes, int most, Rights rights) {
            this.bufferBytes = bufferBytes;
            this.most = most;
            this.rights = rights;
            unmade = most;
        }

        /** Whether it has a buffer, if only one that is in use. */
        boolean isStocked() {
            return usable > 0 || grow();
        }

        @Nullable
        Buffer take() {
            return !free.isEmpty() || grow() ? free.removeFirst() : null;
        }

        private boolean grow() {
            if (usable >= most
                    || unmade + spares == 0
                    || (refused != null && clock.nanos() - refusedAt < RETRY_NANOS)) {
                return false;
            }
            MemorySegment memory = refused;
            try {
                memory = bufferBytes == 0 ? MemorySegment.NULL : memory != null ? memory : wire.allocate(bufferBytes);
            } catch (MpiException noMemory) {
                return false;
            }
            Registration registration = null;
            if (bufferBytes > 0 && (rights != Rights.NONE || wire.registersLocalBuffers())) {
                registration = wire.register(memory.address(), bufferBytes, rights);
                refused = registration == null ? memory : null;
                if (registration == null) {
                    refusedAt = clock.nanos();
                    return false;
                }
            }
            Buffer buffer = new Buffer(this, memory, registration);
            wire.enrol(buffer);
            if (unmade > 0) {
                unmade--;
            } else {
                spares--;
            }
            usable++;
            free.addFirst(buffer);
            return true;
        }
    }

    /** A buffer, and the read or write that it is in. Its user looks at it after each poll. */
    final class Buffer extends Operation {
        final Region region;
        final @Nullable Registration registration;

        /** Whether the wire has it. */
        boolean busy;

        /** How its last read or write ended: zero, or an error number. */
        int error;

        private final Pool home;
        private boolean stranded;

        private Buffer(Pool home, MemorySegment memory, @Nullable Registration registration) {
            super(memory);
            this.home = home;
            this.registration = registration;
            region = new Region(memory, wire.usesLibrary());
        }

        /** The wire has taken it. */
        void onPosted() {
            busy = true;
            inFlight++;
        }

        /** The copy may throw. */
        void fill(Object base, long offset, long bytes) {
            region.copyFrom(base, offset, 0, bytes);
            bytesCopied += bytes;
        }

        /** If it is busy, as with a lost peer, it may never come back, and another may take its place. */
        void release() {
            error = 0;
            if (busy) {
                stranded = true;
                home.usable--;
            } else {
                home.free.addFirst(this); // the one that was used last is in the cache
            }
        }

        /** For one that a peer may still read. That read must fail, and never see other data. */
        void discard() {
            home.usable--;
            deregister();
        }

        private void deregister() {
            if (registration != null) {
                registration.close();
            }
        }

        @Override
        void onComplete(long unused) {
            busy = false;
            inFlight--;
            if (stranded && home.usable < home.most) {
                stranded = false;
                home.usable++;
                release();
            } else if (stranded) {
                deregister();
            }
        }

        @Override
        void onError(int number) {
            error = number == 0 ? -1 : number;
            onComplete(0);
        }
    }
}
