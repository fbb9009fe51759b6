package io.jmpi.fabric;

import io.jmpi.core.transport.RemoteMemory;
import io.jmpi.core.transport.RemoteMemory.Access;
import io.jmpi.fabric.RmaWire.Registration;
import java.util.ArrayDeque;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Carries out this rank's puts and gets on one share of one peer. It asks for the key at the first. An access is cut into
 * <em>transfers</em>, each one read or write, which are dealt with in the order of their posting.
 *
 * <p>Where a write may complete before it has landed, a read of its last byte <em>confirms</em> it. That read cannot pass the
 * write, and fails if the connection breaks. A provider replaces a broken connection in silence, though, so the two must be
 * posted with no poll between them. If the wire takes only the write, both are posted again.
 */
final class Link implements RemoteMemory.Link {
    /** Providers that claim no limit still count in an int here and there. */
    private static final long LARGEST_DEVICE_BYTES = 1 << 30;

    /** On a socket, packets wait behind what has been posted. */
    private static final long LARGEST_SOCKET_BYTES = 512 << 10;

    /** Whether {@link Links} has it on its list. */
    boolean active;

    private final Links links;
    private final OneSidedWire wire;
    private final Staging staging;
    private final Peer peer;
    private final long shareId;
    private final boolean device;
    private final boolean confirms;
    private final long largestBytes;

    /** The accesses that have not ended, oldest first. */
    private final ArrayDeque<Job> jobs = new ArrayDeque<>();

    /** Those of them that need more transfers. */
    private final ArrayDeque<Job> unposted = new ArrayDeque<>();

    private final ArrayDeque<Transfer> transfers = new ArrayDeque<>();

    /** One that the wire has refused for now, in whole or in part. */
    private @Nullable Transfer prepared;

    private boolean asked;
    private boolean granted;
    private long remoteAddress;
    private long key;

    /** Whether it posts nothing more, because it was recalled or closed or its peer has gone. */
    private boolean cut;

    private boolean owesReturn;
    private boolean closed;

    Link(Links links, Peer peer, long shareId) {
        this.links = links;
        this.peer = peer;
        this.shareId = shareId;
        wire = links.wire;
        staging = links.staging;
        device = wire.isDevice();
        confirms = !wire.completesOnDelivery();
        largestBytes = Math.min(device ? LARGEST_DEVICE_BYTES : LARGEST_SOCKET_BYTES, wire.largestReadBytes());
    }

    @Override
    public boolean start(Access access) {
        if (cut || links.stopped || !peer.takesFrames() || (access.put() && !wire.offersWrites())) {
            return false;
        }
        Registration local = null;
        boolean direct = access.address() != 0;
        if (direct && (device || wire.registersLocalBuffers())) {
            local = links.registry.borrow(access.address(), access.bytes(), Registry.OWN_USE);
            direct = local != null;
        }
        Staging.Pool pool = direct
                ? staging.bare
                : access.bytes() <= Staging.SMALL_BYTES
                        ? staging.small
                        : access.put() ? staging.outgoing : staging.landing;
        Job job = new Job(access, pool, local);
        if (!pool.isStocked() || (confirms && access.put() && staging.scratch() == null)) {
            job.returnLoan();
            return false;
        }
        jobs.addLast(job);
        unposted.addLast(job);
        if (!asked) {
            asked = true;
            links.signals.send(peer, Signals.OPEN, shareId);
        }
        post();
        links.activate(this);
        return true;
    }

    @Override
    public void close() {
        closed = true;
        cut = true;
        if (active) {
            links.activate(this);
        } else {
            links.remove(peer, shareId);
        }
    }

    void onGrant(long address, long newKey) {
        granted = true;
        remoteAddress = address;
        key = newKey;
    }

    void onRecall() {
        cut = true;
        owesReturn = true;
        links.activate(this);
    }

    boolean hasWork() {
        return !jobs.isEmpty() || !transfers.isEmpty() || prepared != null || owesReturn;
    }

    /** Deals with what has ended, and returns how many things it did. */
    int advance() {
        int work = 0;
        boolean gone = peer.left || peer.retired;
        cut |= gone;
        for (Transfer first; !links.stopped && (first = transfers.peekFirst()) != null; work++) {
            if (isAwaited(first, gone)) {
                break;
            }
            finish(transfers.removeFirst());
        }
        work += closed ? endEarly() : 0;
        if (cut && transfers.isEmpty() && (prepared == null || !isAwaited(prepared, gone)) && !links.stopped) {
            work += cutOff();
        }
        return work;
    }

    /** Ends the accesses whose buffers the wire does not have. Their transfers go on, and a recall still waits for those. */
    private int endEarly() {
        int count = jobs.size();
        for (int left = count; left > 0 && !links.stopped; left--) {
            Job job = jobs.getFirst();
            if (job.taken > 0 && job.pool.equals(staging.bare)) {
                jobs.addLast(jobs.removeFirst());
            } else {
                job.end(false);
            }
        }
        return count - jobs.size();
    }

    /** A transfer on the program's own memory must end even if the peer has gone. Its rank fails if that is lost. */
    private static boolean isAwaited(Transfer transfer, boolean gone) {
        return gone ? transfer.buffer.busy && transfer.buffer.capacity == 0 : transfer.isBusy();
    }

    private void finish(Transfer transfer) {
        Job job = transfer.job;
        boolean arrived = !transfer.isBusy() && !reportError(transfer) && !job.ended;
        try {
            if (arrived) {
                job.onArrived(transfer);
            }
        } finally {
            release(transfer);
        }
        if (arrived && transfer.last && job.arrived == job.length) {
            job.end(true);
        }
    }

    /** Loses the peer if the transfer has failed, and tells whether it has. */
    private boolean reportError(Transfer transfer) {
        int error = transfer.buffer.error != 0 || transfer.confirmation == null
                ? transfer.buffer.error
                : transfer.confirmation.error;
        if (error != 0) {
            links.peers.loseConnection(peer, wire.describe(error, transfer.job.call()));
        }
        return error != 0;
    }

    private void release(Transfer transfer) {
        transfer.buffer.release();
        if (transfer.confirmation != null) {
            transfer.confirmation.release();
        }
    }

    /** Returns how many transfers it has posted. */
    int post() {
        int posted = 0;
        while (granted && !cut && !links.stopped && peer.takesFrames() && peer.address != Wire.NO_ADDRESS) {
            Transfer next = prepared != null ? prepared : prepare();
            prepared = next;
            if (next == null || !transmit(next)) {
                break;
            }
            prepared = null;
            transfers.addLast(next);
            posted++;
        }
        return posted;
    }

    private @Nullable Transfer prepare() {
        Job job = unposted.peekFirst();
        if (job == null) {
            return null;
        }
        Staging.Buffer buffer = take(job.pool);
        if (buffer == null) {
            return null;
        }
        boolean confirmed = confirms && job.access.put();
        Staging.Buffer confirmation = confirmed ? take(staging.confirming) : null;
        if (confirmed && confirmation == null) {
            buffer.release();
            return null;
        }
        long at = job.taken;
        job.takeNext(buffer, Math.min(largestBytes, buffer.capacity == 0 ? Long.MAX_VALUE : buffer.capacity));
        Transfer transfer = new Transfer(job, buffer, confirmation, at, job.taken - at, job.taken == job.length);
        if (job.taken == job.length) {
            unposted.removeFirst();
        }
        return transfer;
    }

    private Staging.@Nullable Buffer take(Staging.Pool pool) {
        if (!pool.isStocked()) {
            links.peers.lose(peer, "transfers with lost peers hold this rank's staging buffers, and it gets no more");
        }
        return pool.insist(peer);
    }

    /** A transfer with no bytes only marks the end of an access whose buffer has failed. */
    private boolean transmit(Transfer transfer) {
        if (transfer.bytes == 0) {
            return true;
        } else if (transfer.isBusy() || reportError(transfer)) {
            return false; // its write has gone without the confirmation
        }
        Job job = transfer.job;
        Staging.Buffer buffer = transfer.buffer;
        boolean staged = buffer.capacity > 0;
        long address = staged ? buffer.address : job.access.address() + transfer.at;
        Registration local = staged ? buffer.registration : job.local;
        long remote = remoteAddress + job.access.position() + transfer.at;
        long result = job.access.put()
                ? wire.write(buffer, address, transfer.bytes, local, peer.address, remote, key)
                : wire.read(buffer, address, transfer.bytes, local, peer.address, remote, key);
        if (!isTaken(buffer, result, job.call())) {
            return false;
        } else if (transfer.confirmation == null) {
            return true;
        }
        Staging.Buffer sink = Objects.requireNonNull(staging.scratch());
        long lastByte = remote + transfer.bytes - 1;
        result = wire.read(transfer.confirmation, sink.address, 1, sink.registration, peer.address, lastByte, key);
        return isTaken(transfer.confirmation, result, "fi_read");
    }

    private boolean isTaken(Staging.Buffer buffer, long result, String call) {
        if (result == 0) {
            buffer.onPosted();
        } else if (result != Wire.AGAIN) {
            links.peers.loseConnection(peer, wire.describe(result, call));
        }
        return result == 0;
    }

    /** Once nothing is in flight. */
    private int cutOff() {
        if (prepared != null) {
            release(prepared);
            prepared = null;
        }
        unposted.clear();
        int count = jobs.size();
        while (!jobs.isEmpty()) {
            jobs.getFirst().end(false);
        }
        if (owesReturn) {
            owesReturn = false;
            links.signals.send(peer, Signals.RETURNED, shareId);
        }
        if (closed) {
            links.remove(peer, shareId);
        }
        return count;
    }

    /** {@code at} is where it starts in the access. */
    private record Transfer(
            Job job, Staging.Buffer buffer, Staging.@Nullable Buffer confirmation, long at, long bytes, boolean last) {
        boolean isBusy() {
            return buffer.busy || (confirmation != null && confirmation.busy);
        }
    }

    /** One access, and how far it has got. */
    private final class Job {
        private final Access access;
        private final Staging.Pool pool;
        private final @Nullable Registration local;

        /** That of the access, unless a put's buffer has failed. */
        private long length;

        private long taken;
        private long arrived;
        private boolean ended;
        private @Nullable IllegalStateException badBuffer;

        Job(Access access, Staging.Pool pool, @Nullable Registration local) {
            this.access = access;
            this.pool = pool;
            this.local = local;
            length = access.bytes();
        }

        String call() {
            return access.put() ? "fi_writemsg" : "fi_read";
        }

        void takeNext(Staging.Buffer buffer, long mostBytes) {
            long bytes = Math.min(length - taken, mostBytes);
            try {
                if (access.put() && buffer.capacity > 0) {
                    buffer.fill(access.base(), access.offset() + taken, bytes);
                }
                taken += bytes;
            } catch (IllegalStateException e) {
                badBuffer = e;
                length = taken;
            }
        }

        void onArrived(Transfer transfer) {
            arrived += transfer.bytes;
            if (access.put()) {
                links.bytesPut += transfer.bytes;
                return;
            }
            links.bytesGot += transfer.bytes;
            try {
                if (transfer.buffer.capacity > 0 && badBuffer == null) {
                    transfer.buffer.region.copyTo(0, access.base(), access.offset() + transfer.at, transfer.bytes);
                    staging.bytesCopied += transfer.bytes;
                }
            } catch (IllegalStateException e) {
                badBuffer = e;
            }
        }

        void returnLoan() {
            if (local != null) {
                local.close();
            }
        }

        void end(boolean whole) {
            ended = true;
            jobs.remove(this);
            returnLoan();
            if (!whole) {
                access.outcome().onCutOff();
            } else if (badBuffer != null) {
                access.outcome().onBadBuffer(badBuffer);
            } else {
                access.outcome().onDone();
            }
        }
    }
}
