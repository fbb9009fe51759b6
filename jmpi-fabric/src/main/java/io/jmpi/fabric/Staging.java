package io.jmpi.fabric;

import io.jmpi.MpiException;
import io.jmpi.core.memory.Region;
import io.jmpi.fabric.OneSidedWire.Rights;
import io.jmpi.fabric.RmaWire.Registration;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * The rank's registered buffers for data that the wire cannot reach where it lies. Each is made when it is first needed,
 * and has a registration of its own, so that one can be taken from a lost peer.
 */
final class Staging {
    static final int LARGE_BYTES = 256 << 10;
    static final int SMALL_BYTES = 4 << 10;

    private static final int LARGE_COUNT = 8;
    private static final int SMALL_COUNT = 32;

    /** How many are made at most in place of those that silent or lost peers hold. */
    private static final int SPARES = 128;

    static final int OPERATIONS = 2 * LARGE_COUNT + 3 * SMALL_COUNT + 1 + SPARES;

    /** With no spares. */
    static final long MOST_BYTES = 2L * LARGE_COUNT * LARGE_BYTES + (SMALL_COUNT + 1L) * SMALL_BYTES;

    /** After a refusal, which the end of another registration may cure. */
    static final long RETRY_NANOS = TimeUnit.SECONDS.toNanos(1);

    /** How long the buffers of a pool may stand still before other peers stop waiting for them. */
    private static final long PATIENCE_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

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
    private int spares = SPARES;
    private int inFlight;

    Staging(OneSidedWire wire, Clock clock) {
        this.wire = wire;
        this.clock = clock;
    }

    /** Memory that any number of reads may write to, since nobody looks at it. Null if it cannot be had. */
    @Nullable
    Buffer scratch() {
        return forScratch.isStocked() ? forScratch.free.getFirst() : null;
    }

    boolean hasTransfersInFlight() {
        return inFlight > 0;
    }

    /** Buffers of one size. One peer may hold half of their usual number, which overlaps both copies with the transfer. */
    final class Pool {
        private final int bufferBytes;
        private final int usual;
        private final Rights rights;
        private final ArrayDeque<Buffer> free = new ArrayDeque<>(0);

        /** Those whose registration was refused or has been closed. */
        private final ArrayDeque<Buffer> unregistered = new ArrayDeque<>(0);

        private final Map<Peer, Holding> held = new HashMap<>();

        /** Its registered buffers, free or not, but for the stranded ones. */
        private int usable;

        /** How many it may still make without a spare. */
        private int unmade;

        private boolean refused;
        private long refusedAt;
        private long movedAt;

        private Pool(int bufferBytes, int usual, Rights rights) {
            this.bufferBytes = bufferBytes;
            this.usual = usual;
            this.rights = rights;
            unmade = usual;
        }

        /** Whether it has a buffer, if only one that is in use. */
        boolean isStocked() {
            return usable > 0 || grow();
        }

        /** Whether those who hold its buffers seem to have fallen silent. */
        boolean isStuck() {
            return clock.nanos() - movedAt >= PATIENCE_NANOS;
        }

        @Nullable
        Buffer take(Peer peer) {
            Holding holding = held.get(peer);
            long now = clock.nanos();
            // One that has fallen silent would only keep what others free.
            boolean hasEnough =
                    holding != null && (holding.count >= usual / 2 || now - holding.movedAt >= PATIENCE_NANOS);
            if (hasEnough || (free.isEmpty() && (usable >= usual || !grow()))) {
                return null;
            } else if (holding == null) {
                holding = new Holding();
                holding.movedAt = now;
                held.put(peer, holding);
            }
            holding.count++;
            movedAt = now;
            Buffer buffer = free.removeFirst();
            buffer.holder = peer;
            return buffer;
        }

        /** The same for data that has no other way: silent peers must not hold it up, so it may get a spare. */
        @Nullable
        Buffer insist(Peer peer) {
            if (free.isEmpty() && !held.containsKey(peer) && isStuck()) {
                grow();
            }
            return take(peer);
        }

        private boolean grow() {
            if (refused && clock.nanos() - refusedAt < RETRY_NANOS) {
                return false;
            }
            Buffer buffer = unregistered.isEmpty() ? make() : unregistered.removeFirst();
            if (buffer == null) {
                return false;
            } else if (bufferBytes > 0 && (rights != Rights.NONE || wire.registersLocalBuffers())) {
                buffer.registration = wire.register(buffer.address, bufferBytes, rights);
                refused = buffer.registration == null;
            }
            if (refused) {
                refusedAt = clock.nanos();
                unregistered.addFirst(buffer);
                return false;
            }
            usable++;
            free.addFirst(buffer);
            return true;
        }

        private @Nullable Buffer make() {
            if (unmade + spares == 0) {
                return null;
            }
            Buffer buffer;
            try {
                buffer = new Buffer(this, bufferBytes == 0 ? MemorySegment.NULL : wire.allocate(bufferBytes));
            } catch (MpiException noMemory) {
                return null;
            }
            wire.enrol(buffer);
            if (unmade > 0) {
                unmade--;
            } else {
                spares--;
            }
            return buffer;
        }
    }

    /** How many of a pool's buffers one peer has, and when it got its first or last gave one back. */
    private static final class Holding {
        private int count;
        private long movedAt;
    }

    /** A buffer, and the read or write that it is in. Its user looks at it after each poll. */
    final class Buffer extends Operation {
        final Region region;

        @Nullable
        Registration registration;

        /** Whether the wire has it. */
        boolean busy;

        /** How its last read or write ended: zero, or an error number. */
        int error;

        private final Pool home;
        private @Nullable Peer holder;
        private boolean stranded;

        private Buffer(Pool home, MemorySegment memory) {
            super(memory);
            this.home = home;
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
            leaveHolder();
            error = 0;
            if (busy) {
                stranded = true;
                home.usable--;
            } else {
                home.free.addFirst(this); // the one that was used last is in the cache
            }
        }

        /**
         * For one that its retired holder may still read. That read must fail, and never see other data, so the memory serves
         * again only under a new key, and only if the old one is surely dead or its holder has finished.
         */
        void discard() {
            boolean reusable = wire.deregistersAtOnce() || Objects.requireNonNull(holder).left;
            leaveHolder();
            home.usable--;
            Objects.requireNonNull(registration).close();
            if (reusable) {
                home.unregistered.addFirst(this);
            }
        }

        private void leaveHolder() {
            if (holder != null) {
                Holding holding = Objects.requireNonNull(home.held.get(holder));
                if (--holding.count == 0) {
                    home.held.remove(holder);
                }
                holder = null;
                home.movedAt = clock.nanos();
                holding.movedAt = home.movedAt;
            }
        }

        @Override
        void onComplete(long unused) {
            busy = false;
            inFlight--;
            if (stranded) {
                stranded = false;
                home.usable++;
                release();
            }
        }

        @Override
        void onError(int number) {
            error = number == 0 ? -1 : number;
            onComplete(0);
        }
    }
}
