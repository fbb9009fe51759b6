package io.jmpi.fabric;

import static java.lang.foreign.MemorySegment.NULL;

import io.jmpi.core.transport.BulkMover;
import io.jmpi.fabric.bindings.C;
import io.jmpi.fabric.bindings.fid_mr;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.Objects;
import java.util.Set;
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

    private final Domain domain;
    private final Endpoint endpoint;
    private final Peers peers;
    private final long readBytes;
    private final boolean takesHeap;
    private final ArrayDeque<Read> idle = new ArrayDeque<>(READS);
    private final ArrayDeque<Pull> waiting = new ArrayDeque<>();

    /** They end only when the loss of their peer may be told. */
    private final ArrayDeque<Pull> failed = new ArrayDeque<>();

    private final ArrayDeque<Pull> ended = new ArrayDeque<>();
    private final Set<Region> regions = new HashSet<>();
    private boolean revoked;
    private long bytesPulled;

    RmaMover(Domain domain, Endpoint endpoint, Peers peers) {
        this.domain = domain;
        this.endpoint = endpoint;
        this.peers = peers;
        takesHeap = Offer.runsOnSockets(domain.provider);
        readBytes = Math.min(LARGEST_READ_BYTES, domain.largestTransferBytes());
        for (int i = 0; i < READS; i++) {
            Read read = new Read();
            endpoint.enrol(read);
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
        return register(address, bytes, C.FI_REMOTE_READ());
    }

    @Override
    public boolean pull(int rank, long remoteAddress, long key, long address, long bytes, Completion done) {
        Peer peer = peers.get(rank);
        if (!peer.takesFrames() || revoked) {
            return false;
        }
        Region local = null;
        if (domain.registersLocalBuffers()) {
            local = register(address, bytes, C.FI_READ());
            if (local == null) {
                return false;
            }
        }
        peer.openPulls++;
        new Pull(peer, remoteAddress, key, address, bytes, local, done).goOn();
        postReads();
        return true;
    }

    private @Nullable Region register(long address, long bytes, long access) {
        MemorySegment handle = domain.register(address, bytes, access);
        if (handle.address() == 0) {
            return null;
        }
        Region region = new Region(handle, domain.usesVirtualAddresses() ? address : 0);
        regions.add(region);
        return region;
    }

    /** Posts the reads that wait, and calls the completions that are due. Returns how many of those. */
    int advance() {
        postReads();
        while (!failed.isEmpty() && System.nanoTime() - failed.getFirst().peer.lossDueAt >= 0) {
            ended.addLast(failed.removeFirst());
        }
        int count = ended.size();
        for (int i = 0; i < count; i++) {
            Pull pull = ended.removeFirst();
            pull.peer.openPulls--;
            if (pull.local != null) {
                pull.local.close();
            }
            pull.done.onTransferred(pull.failure);
        }
        return count;
    }

    /** Starts no more reads. Providers cannot cancel one that is in flight, so then the whole endpoint stops. */
    void revoke() {
        revoked = true;
        waiting.clear();
        if (idle.size() < READS) {
            endpoint.stopDuringRead();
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
            } else if (pull.failure == null) {
                postRead(pull);
            }
            pull.goOn();
        }
    }

    private void postRead(Pull pull) {
        Read read = idle.getFirst();
        read.pull = pull;
        boolean brief = takesHeap && (!regions.isEmpty() || pull.requested < READS_PER_PULL * SOCKET_READ_BYTES);
        read.bytes = Math.min(brief ? Math.min(SOCKET_READ_BYTES, readBytes) : readBytes, pull.bytes - pull.requested);
        long result = endpoint.read(
                pull.address + pull.requested,
                read.bytes,
                pull.local == null ? NULL : fid_mr.mem_desc(pull.local.handle),
                pull.peer.address,
                pull.remoteAddress + pull.requested,
                pull.key,
                read);
        if (result == 0) {
            idle.removeFirst();
            pull.requested += read.bytes;
            pull.readsInFlight++;
        } else if (result != Endpoint.AGAIN) {
            pull.fail(domain.library.describe(result, "fi_read"));
        }
    }

    /** Closes the regions of transfers that never ended. The endpoint has stopped already. */
    void close() {
        for (Region region : Set.copyOf(regions)) {
            region.close();
        }
    }

    private final class Region implements Exposure {
        private final MemorySegment handle;
        private final long remoteAddress;
        private final long key;

        Region(MemorySegment handle, long remoteAddress) {
            this.handle = handle;
            this.remoteAddress = remoteAddress;
            key = fid_mr.key(handle);
        }

        @Override
        public long remoteAddress() {
            return remoteAddress;
        }

        @Override
        public long key() {
            return key;
        }

        /** A read of a closed region fails. */
        @Override
        public boolean revoke() {
            close();
            return false;
        }

        @Override
        public void close() {
            if (regions.remove(this)) {
                Libfabric.close(handle);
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
        private final @Nullable Region local;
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
                @Nullable Region local,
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

        @Override
        void onComplete(long unused) {
            bytesPulled += bytes;
            release().goOn();
        }

        @Override
        void onError(int error) {
            Pull owner = release();
            owner.fail(domain.library.describe(error, "fi_read"));
            owner.goOn();
        }

        private Pull release() {
            Pull owner = Objects.requireNonNull(pull);
            pull = null;
            owner.readsInFlight--;
            idle.addFirst(this);
            return owner;
        }
    }
}
