package io.jmpi.fabric;

import static java.lang.foreign.MemorySegment.NULL;

import io.jmpi.core.transport.BulkMover;
import io.jmpi.fabric.RmaWire.Registration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Moves large messages: the sender registers its buffer, and the receiver reads it. */
final class RmaMover implements BulkMover {
    /** The reads in flight at once. Further pulls wait their turn. */
    static final int READS = 32;

    /** Providers that claim no limit still count in an int here and there. */
    private static final long LARGEST_READ_BYTES = 1 << 30;

    /**
     * On a socket, a request to read waits behind the data that the peer is reading. So while this rank exposes memory
     * or may be about to, reads are short, with two in flight: ranks that swap long messages would otherwise take turns.
     */
    private static final long SOCKET_READ_BYTES = 256 << 10;

    private static final int READS_PER_PULL = 2;

    /** So that waiting for reads ends under a clock that stands still, as a simulated one may. */
    private static final int MOST_DRAINING_POLLS = 1 << 22;

    private final RmaWire wire;
    private final Clock clock;
    private final Peers peers;
    private final @Nullable Registry registry;
    private final long readBytes;
    private final boolean takesHeap;
    private final ArrayDeque<Read> idle = new ArrayDeque<>(READS);
    private final ArrayDeque<Pull> waiting = new ArrayDeque<>();

    /** They end only when the loss of their peer may be told, or is known. */
    private final ArrayDeque<Pull> failed = new ArrayDeque<>();

    private final ArrayDeque<Pull> ended = new ArrayDeque<>();
    private final List<Read> reads = new ArrayList<>(READS);

    /** The pulls whose completion has not been called. */
    int openPulls;

    private int exposures;
    private boolean revoked;
    private long bytesPulled;

    RmaMover(RmaWire wire, Clock clock, Peers peers, @Nullable Registry registry) {
        this.registry = registry;
        this.wire = wire;
        this.clock = clock;
        this.peers = peers;
        takesHeap = !(wire instanceof OneSidedWire oneSided && oneSided.isDevice());
        readBytes = Math.min(LARGEST_READ_BYTES, wire.largestReadBytes());
        for (int i = 0; i < READS; i++) {
            Read read = new Read();
            wire.enrol(read);
            reads.add(read);
            idle.addLast(read);
        }
    }

    @Override
    public boolean takesHeap() {
        return takesHeap;
    }

    @Override
    public boolean tellsSender() {
        return false;
    }

    @Override
    public @Nullable Exposure expose(int peer, long address, long bytes, Completion done) {
        Registration registration = register(address, bytes, peer);
        return registration == null ? null : new Exposed(registration);
    }

    /** Borrows a kept registration, or else makes one for this message. */
    private @Nullable Registration register(long address, long bytes, int reader) {
        Registration kept = registry == null ? null : registry.borrow(address, bytes, reader);
        return kept != null ? kept : wire.register(address, bytes, reader != Registry.OWN_USE);
    }

    @Override
    public boolean pull(int rank, long remoteAddress, long key, long address, long bytes, Completion done) {
        Peer peer = peers.get(rank);
        if (!peer.takesFrames() || revoked) {
            return false;
        }
        Registration local = null;
        if (wire.registersLocalBuffers()) {
            local = register(address, bytes, Registry.OWN_USE);
            if (local == null) {
                return false;
            }
        }
        openPulls++;
        peer.openPulls++;
        new Pull(peer, remoteAddress, key, address, bytes, local, done).goOn();
        postReads();
        return true;
    }

    /** Posts the reads that wait, and calls the completions that are due. Returns how many of those. */
    int advance() {
        postReads();
        for (int left = failed.size(); left > 0; left--) {
            Pull pull = failed.removeFirst();
            (pull.peer.retired || clock.nanos() - pull.peer.lossDueAt >= 0 ? ended : failed).addLast(pull);
        }
        int count = ended.size();
        for (int i = 0; i < count; i++) {
            Pull pull = ended.removeFirst();
            openPulls--;
            pull.peer.openPulls--;
            if (pull.local != null) {
                pull.local.close();
            }
            pull.done.onTransferred(pull.failure);
        }
        return count;
    }

    /**
     * Starts no more reads from a peer that is lost, and waits for those in flight: they end at once if its process has
     * gone, and soon if it still polls. One that does not end can be stopped only with the whole wire.
     */
    void revoke(Peer peer) {
        if (peer.readsInFlight > 0) {
            wire.cancelReads(peer.address);
        }
        long deadline = peer.lossDueAt + Peers.READ_PATIENCE_NANOS;
        for (int polls = 0; peer.readsInFlight > 0 && !revoked; polls++) {
            if (wire.progress(1) == 0 && (clock.nanos() - deadline >= 0 || polls >= MOST_DRAINING_POLLS)) {
                String cause = "the endpoint was closed to stop a read from rank " + peer.rank + ", which is lost";
                wire.stopDuringRead();
                peers.loseAll(cause);
                for (Read read : reads) {
                    if (read.pull != null) {
                        read.fail(cause);
                    }
                }
            }
        }
    }

    /** Starts no more reads. Providers cannot cancel one that is in flight, so then the whole endpoint stops. */
    void revokeAll() {
        revoked = true;
        waiting.clear();
        if (idle.size() < READS) {
            wire.stopDuringRead();
        }
    }

    boolean hasCompletions() {
        return !ended.isEmpty();
    }

    /** Whether a pull waits for something that no completion may announce. */
    boolean needsPolling() {
        return (!waiting.isEmpty() && !idle.isEmpty()) || !failed.isEmpty();
    }

    long bytesPulled() {
        return bytesPulled;
    }

    private void postReads() {
        for (int i = READS_PER_PULL * waiting.size(); i > 0 && !waiting.isEmpty() && !idle.isEmpty(); i--) {
            Pull pull = waiting.removeFirst();
            pull.queued = false;
            if (!pull.peer.takesFrames()) {
                pull.fail(Objects.requireNonNullElse(pull.peer.lostBecause, "the peer has left the job"));
            } else if (pull.failure == null && pull.peer.address != Wire.NO_ADDRESS) {
                postRead(pull);
            }
            pull.goOn();
        }
    }

    private void postRead(Pull pull) {
        Read read = idle.getFirst();
        boolean brief = takesHeap
                && !wire.interleavesReads()
                && (exposures > 0 || pull.requested < READS_PER_PULL * SOCKET_READ_BYTES);
        read.bytes = Math.min(brief ? Math.min(SOCKET_READ_BYTES, readBytes) : readBytes, pull.bytes - pull.requested);
        long result = wire.read(
                read,
                pull.address + pull.requested,
                read.bytes,
                pull.local,
                pull.peer.address,
                pull.remoteAddress + pull.requested,
                pull.key);
        if (result == 0) {
            idle.removeFirst();
            read.pull = pull;
            pull.requested += read.bytes;
            pull.readsInFlight++;
            pull.peer.readsInFlight++;
        } else if (result != Wire.AGAIN) {
            pull.fail(wire.describe(result, "fi_read"));
        }
    }

    private final class Exposed implements Exposure {
        private final Registration registration;
        private boolean closed;

        Exposed(Registration registration) {
            this.registration = registration;
            exposures++;
        }

        @Override
        public long remoteAddress() {
            return registration.remoteAddress();
        }

        @Override
        public long key() {
            return registration.key();
        }

        /** A read of a closed region fails. */
        @Override
        public boolean revoke() {
            boolean atOnce = registration.revoke();
            close();
            return atOnce;
        }

        @Override
        public void close() {
            if (!closed) {
                closed = true;
                exposures--;
                registration.close();
            }
        }
    }

    /** One message, fetched by a series of reads. */
    private final class Pull {
        private final Peer peer;
        private final long remoteAddress;
        private final long key;
        private final long address;
        private final long bytes;
        private final @Nullable Registration local;
        private final Completion done;
        private long requested;
        private int readsInFlight;
        private boolean queued;
        private @Nullable String failure;

        Pull(
                Peer peer,
                long remoteAddress,
                long key,
                long address,
                long bytes,
                @Nullable Registration local,
                Completion done) {
            this.peer = peer;
            this.remoteAddress = remoteAddress;
            this.key = key;
            this.address = address;
            this.bytes = bytes;
            this.local = local;
            this.done = done;
        }

        void fail(String cause) {
            if (failure == null) {
                peers.loseConnection(peer, cause);
                failure = peer.lostBecause;
            }
        }

        /** Queues its next read, or its end once no read can touch the memory any more. */
        void goOn() {
            if (queued) {
                return;
            }
            if (failure == null && requested < bytes) {
                queued = readsInFlight < READS_PER_PULL;
                if (queued) {
                    waiting.addLast(this);
                }
            } else if (readsInFlight == 0) {
                (failure == null || peer.left ? ended : failed).addLast(this);
            }
        }
    }

    private final class Read extends Operation {
        private @Nullable Pull pull;
        private long bytes;

        Read() {
            super(NULL);
        }

        @Override
        void onComplete(long unused) {
            bytesPulled += bytes;
            release().goOn();
        }

        @Override
        void onError(int error) {
            fail(wire.describe(error, "fi_read"));
        }

        private void fail(String cause) {
            Pull owner = release();
            owner.fail(cause);
            owner.goOn();
        }

        private Pull release() {
            Pull owner = Objects.requireNonNull(pull);
            pull = null;
            owner.readsInFlight--;
            owner.peer.readsInFlight--;
            idle.addFirst(this);
            return owner;
        }
    }
}
