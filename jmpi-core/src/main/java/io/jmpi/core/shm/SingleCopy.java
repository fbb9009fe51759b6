package io.jmpi.core.shm;

import io.jmpi.core.transport.BulkMover;
import io.jmpi.core.transport.Effort;
import io.jmpi.core.transport.Transport;
import io.jmpi.jni.Jni;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Copies large messages straight between processes, in chunks that either side may take. */
final class SingleCopy implements BulkMover {
    /** Long enough to hide the system call, and short enough to share the work evenly and to free the lock soon. */
    private static final long LARGEST_CHUNK = 512 << 10;

    private static final long GRACE_NANOS = 30_000;
    private static final long PAGE = 4096;

    private final Host host;
    private final List<Side> sides = new ArrayList<>();
    private int nextCell;
    private long bytesCopied;

    SingleCopy(Host host) {
        this.host = host;
    }

    @Override
    public boolean takesHeap() {
        return true;
    }

    @Override
    public boolean tellsSender() {
        return true;
    }

    @Override
    public @Nullable Exposure expose(int peer, long address, long bytes, Completion done) {
        for (int tried = 0; tried < Mailbox.CELLS; tried++) {
            int index = nextCell;
            nextCell = (index + 1) % Mailbox.CELLS;
            TransferCell cell = host.own().cell(index);
            if (cell.tryReserve()) {
                Side side = new Side(host.mailbox(peer), cell, index, address, true, done);
                sides.add(side);
                return side;
            }
        }
        return null;
    }

    @Override
    public boolean pull(int peer, long remoteAddress, long key, long address, long bytes, Completion done) {
        Mailbox sender = host.mailbox(peer);
        Side side = new Side(sender, sender.cell((int) key), (int) key, address, false, done);
        side.remoteAddress = remoteAddress;
        side.bytes = bytes;
        // Receives go before sends: in an exchange, the data then lands in the cache of the rank that reads it.
        int place = 0;
        while (place < sides.size() && !sides.get(place).sending) {
            place++;
        }
        // Listed before it is opened, so that revokePulls finds every cell through which a sender may write.
        sides.add(place, side);
        side.cell.open(address, bytes, (int) Math.ceilDiv(bytes, chunkBytes(bytes)));
        sender.doorbell().ring(false);
        return true;
    }

    /** See {@link Transport#revokePulls}. It allocates nothing, since the heap may be full. */
    void revokePulls(int peer) {
        for (int i = sides.size() - 1; i >= 0; i--) {
            Side side = sides.get(i);
            if (!side.sending && (peer == Transport.ALL_PEERS || side.peer.equals(host.mailbox(peer)))) {
                side.cell.refuseWrites(side.peer.pid());
                side.dropUnclaimed();
                sides.remove(i);
            }
        }
    }

    private static long chunkBytes(long bytes) {
        return Math.min(LARGEST_CHUNK, Math.ceilDiv(bytes, 2 * PAGE) * PAGE);
    }

    boolean isIdle() {
        return sides.isEmpty();
    }

    /** Completes the finished transfers, and copies at most one chunk. */
    int poll(Effort effort) {
        int work = 0;
        boolean copied = false;
        for (int i = 0; i < sides.size(); i++) {
            Side side = sides.get(i);
            if (!side.isOpen()) {
                continue;
            }
            if (!copied && side.shouldCopy(effort) && !side.peerTakesOver(effort) && side.copyChunk()) {
                copied = true;
                work++;
            }
            if (side.cell.isFinished()) {
                sides.remove(i--);
                side.finish();
                work++;
            }
        }
        return work;
    }

    /** Whether a poll with this effort would copy, or complete something if {@code completions} count. */
    boolean hasWork(Effort effort, boolean completions) {
        for (int i = 0; i < sides.size(); i++) {
            Side side = sides.get(i);
            if (side.isOpen()
                    && ((side.shouldCopy(effort) && side.cell.hasUnclaimed())
                            || (completions && side.cell.isFinished()))) {
                return true;
            }
        }
        return false;
    }

    long bytesCopied() {
        return bytesCopied;
    }

    /** This rank's end of one transfer. */
    private final class Side implements Exposure {
        final Mailbox peer;
        final TransferCell cell;
        final int cellIndex;
        final long address;
        final boolean sending;
        final Completion done;
        boolean graceGiven;
        long remoteAddress;
        long bytes;

        Side(Mailbox peer, TransferCell cell, int cellIndex, long address, boolean sending, Completion done) {
            this.peer = peer;
            this.cell = cell;
            this.cellIndex = cellIndex;
            this.address = address;
            this.sending = sending;
            this.done = done;
        }

        boolean isOpen() {
            if (bytes == 0) {
                bytes = cell.openedBytes();
                remoteAddress = cell.destination();
            }
            return bytes != 0;
        }

        boolean shouldCopy(Effort effort) {
            return effort == Effort.WAITING
                    || (effort == Effort.HELPING && !peer.doorbell().isPolling());
        }

        /** A peer that has just started the transfer is often about to wait for it, so a helper gives it a moment. */
        @SuppressWarnings("ThreadPriorityCheck") // the helper may have taken the peer's own core
        boolean peerTakesOver(Effort effort) {
            if (effort != Effort.HELPING || graceGiven) {
                return false;
            }
            graceGiven = true;
            long start = System.nanoTime();
            while (shouldCopy(effort) && System.nanoTime() - start < GRACE_NANOS) {
                Thread.yield();
            }
            return !shouldCopy(effort);
        }

        boolean copyChunk() {
            int chunk = cell.claim(!sending);
            if (chunk < 0) {
                return false;
            }
            long offset = chunk * chunkBytes(bytes);
            long length = Math.min(chunkBytes(bytes), bytes - offset);
            int errno = cell.errno();
            if (errno == 0) {
                errno = sending
                        ? cell.write(peer.pid(), remoteAddress + offset, address + offset, length)
                        : Jni.copy(peer.pid(), remoteAddress + offset, address + offset, length, false);
            }
            if (errno == Host.NO_SUCH_PROCESS && !peer.hasLeft()) {
                // The transfer stays open, and fails with the rest when the death is reported.
                peer.markDead();
                return true;
            }
            bytesCopied += errno == 0 ? length : 0;
            if (cell.finishChunk(errno)) {
                peer.doorbell().ring(false);
            }
            return true;
        }

        /** So that a sender that leaves the copying to this rank does not wait for it. */
        void dropUnclaimed() {
            while (cell.claim(true) >= 0) {
                cell.finishChunk(0);
            }
            peer.doorbell().ring(false);
        }

        void finish() {
            int errno = cell.errno();
            if (!sending) {
                cell.release();
            }
            done.onTransferred(errno == 0 ? null : describe(errno));
        }

        private static String describe(int errno) {
            return errno == TransferCell.ECANCELED
                    ? "the peer failed while the message was moving"
                    : "copying between the processes failed: " + Jni.describe(errno);
        }

        @Override
        public long remoteAddress() {
            return address;
        }

        @Override
        public long key() {
            return cellIndex;
        }

        @Override
        public boolean revoke() {
            cell.revoke();
            sides.remove(this);
            if (peer.hasDied()) { // else the cell stays taken, since the peer may yet open it
                cell.free();
            }
            return true; // the peer discards what it reads from now on
        }

        @Override
        public void close() {
            sides.remove(this);
            cell.release();
        }
    }
}
