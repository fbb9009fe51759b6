package io.jmpi.core.shm;

import io.jmpi.core.memory.Memory;
import io.jmpi.core.settings.CoreSettings;
import io.jmpi.core.settings.Settings;
import io.jmpi.core.transport.BulkMover;
import io.jmpi.core.transport.Effort;
import io.jmpi.core.transport.FrameSink;
import io.jmpi.core.transport.Interest;
import io.jmpi.core.transport.Transport;
import java.util.BitSet;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The transport inside a host, and from a rank to itself. */
public final class ShmTransport implements Transport {
    /** Where lanes are scarce, they go to the peers that first send this many frames. */
    private static final int FRAMES_TO_EARN_A_LANE = 256;

    /** Enough to read through a full ring. */
    private static final int DRAINING_POLLS = 16;

    private static final int SHORTEST_PIECE = 4096;

    /** Strided data misses the cache at every element, so the receiver should start on it sooner. */
    private static final int SHORTEST_PACKED_PIECE = 1024;

    /** The engine holds its lock meanwhile. */
    private static final int IDLING_NANOS = 5000;

    private final Host host;
    private final Doorbell doorbell;
    private final RingReader rings;

    private final SingleCopy singleCopy;
    private final @Nullable Outlet[] outlets;
    private final int hostSize;
    private final int longestPiece;
    private final long eagerLimit;
    private final boolean singleCopyWanted;
    private final boolean survives;

    @SuppressWarnings("NullAway.Init") // attached before any other call
    private FrameSink sink;

    private @Nullable Neighbours neighbours;
    private @Nullable InboxRepair repair;

    /** Whether a caller polls, and whether peers have been told. They need to know only while there is something to copy. */
    private boolean attended;

    private boolean polling;

    /**
     * Whether an urgent frame may still lie in a ring. The doorbell tells of it once, and a poll may stop short of it. One
     * behind a frame that is still being written waits for a tick, since spinning would take that writer's core.
     */
    private boolean rung;

    private long framesSent;
    private long bytesSent;

    /** Only the helper thread uses it. */
    private int wakesSeen;

    public ShmTransport(Host host, Settings settings) {
        this.host = host;
        doorbell = host.own().doorbell();
        rings = new RingReader(host.own(), host.jobSize());

        singleCopy = new SingleCopy(host);
        outlets = new Outlet[host.jobSize()];
        hostSize = host.members().cardinality();
        longestPiece = settings.get(CoreSettings.SHM_PIECE).intValue() & -Long.BYTES;
        eagerLimit = settings.get(CoreSettings.SHM_EAGER_LIMIT);
        singleCopyWanted = !settings.get(CoreSettings.SHM_SINGLE_COPY).equals("off");
        survives = CoreSettings.survives(settings);
    }

    @Override
    public void attach(FrameSink frameSink) {
        sink = frameSink;
    }

    @Override
    public int pieceBytes(long messageBytes) {
        // A last piece of a few bytes, as behind a row of 512 doubles and its halo, would cost as much as the first.
        long shortest = messageBytes <= 2 * SHORTEST_PIECE ? 2 * SHORTEST_PIECE : SHORTEST_PIECE;
        return (int) Math.min(longestPiece, Math.max(shortest, (messageBytes >> 3) & -RingLayout.LINE));
    }

    @Override
    public int packedPieceBytes(long messageBytes) {
        return (int) Math.min(longestPiece, Math.max(SHORTEST_PACKED_PIECE, (messageBytes >> 3) & -RingLayout.LINE));
    }

    @Override
    public long eagerLimit() {
        return eagerLimit;
    }

    @Override
    public boolean trySend(int peer, int kind, long first, long second, Object base, long offset, int bytes) {
        Outlet outlet = outlets[peer];
        if (outlet == null || outlet.framesUntilLane >= 0) {
            outlet = outlet(peer);
            outlet.countTowardsLane();
        }
        boolean sent = outlet.writer.tryWrite(kind, first, second, base, offset, bytes);

        if (sent) {
            framesSent++;
            bytesSent += bytes;
        }
        return sent;
    }

    @Override
    public int trySendPieces(int peer, int kind, Object base, long offset, int bytes, int pieceBytes) {
        int frames = outlet(peer).writer.tryWritePieces(kind, base, offset, bytes, pieceBytes);
        framesSent += frames;
        bytesSent += Math.min(bytes, frames * pieceBytes);
        return frames;
    }

    private Outlet outlet(int peer) {
        Outlet outlet = outlets[peer];
        if (outlet == null) {
            outlet = new Outlet(peer);
            outlets[peer] = outlet;
        }
        return outlet;
    }

    @Override
    public int poll(Effort effort) {
        if (repair != null) {
            repairInbox(repair);
        }
        if (effort == Effort.IDLING) {
            return rings.poll(sink, IDLING_NANOS);
        }
        int frames = rings.poll(sink, 0);
        if (singleCopy.isIdle()) {
            return frames;
        }
        tellPolling();
        return frames + singleCopy.poll(effort);
    }

    private void repairInbox(InboxRepair open) {
        if (open.isDone()) {
            repair = null;
        } else if (open.mend()) {
            rung = true; // an urgent frame may lie behind
        }
    }

    private void tellPolling() {
        if (polling != attended) {
            polling = attended;
            doorbell.setPolling(polling);
        }
    }

    @Override
    public long tryTake(int peer, int kind, long first, Object base, long offset, long room, int spinNanos) {
        return rings.tryTake(peer, kind, first, base, offset, room, spinNanos);
    }

    @Override
    public long tryTakePieces(int kind, Object base, long offset, int room) {
        return rings.tryTakePieces(kind, base, offset, room);
    }

    @Override
    public boolean canLinger() {
        return host.own().library && singleCopy.isIdle();
    }

    @Override
    public boolean linger(long watched, long seen, int spinNanos, int nanos) {
        return rings.linger(watched, seen, spinNanos, nanos);
    }

    @Override
    public @Nullable BulkMover bulk(int peer) {
        return singleCopyWanted && outlet(peer).canCopy() ? singleCopy : null;
    }

    @Override
    public boolean watch(Interest interest) {
        attended = interest == Interest.POLLING;
        if (!attended || !singleCopy.isIdle()) {
            tellPolling();
        }
        if (interest == Interest.NONE || interest == Interest.POLLING) {
            doorbell.disarm();
            return true;
        }
        boolean anything = interest == Interest.ANYTHING;
        boolean quiet = doorbell.arm(anything);
        rung = (rung || !quiet) && rings.hasFrame();
        return quiet && !rung && !(anything && rings.hasFrame()) && !singleCopy.hasWork(Effort.HELPING, anything);
    }

    @Override
    public void block(long nanos) {
        wakesSeen = host.sleep(wakesSeen, nanos);
    }

    @Override
    public void wake() {
        doorbell.wake();
    }

    /** The peer's last frames may lie in the inbox behind one that another rank is still writing. */
    @Override
    public boolean hasLeft(int peer) {
        return host.mailbox(peer).hasLeft() && rings.isInboxDrained();
    }

    @Override
    public void checkExclusion() {
        if (survives && host.own().isExcluded()) {
            sink.onPeerDied(host.rank(), "the other ranks have given it up for dead, and go on without it");
        }
    }

    @Override
    public void checkPeers(BitSet awaited) {
        checkExclusion();
        for (int dead = findDead(); dead >= 0; dead = findDead()) {
            // What it has sent can still be received.
            int polls = 0;
            while (survives && polls < DRAINING_POLLS && rings.poll(sink, 0) > 0) {
                polls++;
            }
            onDeath(dead);
            sink.onPeerDied(dead, "it has failed, or its process ended without finalizing MPI");
        }
    }

    private int findDead() {
        try {
            if (neighbours == null) {
                neighbours = new Neighbours(host, survives ? 0 : LOSS_DELAY_NANOS);
            }
            return neighbours.findDead();
        } catch (OutOfMemoryError _) {
            return -1; // the program may recover from a full heap, and the next check finds the same
        }
    }

    private void onDeath(int peer) {
        if (host.mailbox(peer).isWritingTo(host.rank())) {
            repair = new InboxRepair(host, rings);
            doorbell.wake();
        }
    }

    /** Where its process cannot be watched, a launcher has seen it end. */
    @Override
    public void exclude(int peer) {
        if (host.has(peer)) {
            Mailbox mailbox = host.mailbox(peer);
            mailbox.markExcluded();
            if (!Neighbours.canWatch(host, mailbox)) {
                mailbox.markDead();
            }
            if (Neighbours.checkDeath(host, mailbox)) {
                onDeath(peer);
            }
        }
    }

    /** What was sent lies in the receivers' mailboxes, which outlive this process. */
    @Override
    public boolean leave() {
        host.own().markLeft();
        return true;
    }

    @Override
    public void revokePulls(int peer) {
        if (peer == ALL_PEERS || host.has(peer)) { // a rank that died while the job started has no mailbox
            singleCopy.revokePulls(peer);
        }
    }

    @Override
    public void addCounters(Map<String, Long> counters) {
        counters.put("shm.frames.sent", framesSent);
        counters.put("shm.bytes.sent", bytesSent);
        counters.put("shm.bytes.single-copy", singleCopy.bytesCopied());
    }

    /** The mappings go with their last reference. */
    @Override
    public void close() {
        host.close();
    }

    /** The way to one peer: its inbox at first, and then perhaps a lane. */
    private final class Outlet {
        final int peer;
        final Mailbox mailbox;
        RingWriter writer;
        /** Negative once the question is settled. */
        int framesUntilLane;

        int lane = -1;
        boolean probed;
        boolean copies;

        Outlet(int peer) {
            this.peer = peer;
            mailbox = host.mailbox(peer);
            writer = survives ? InboxRepair.writerTo(host, peer) : new RingWriter(mailbox, 0, host.rank());
            framesUntilLane = peer == host.rank() ? -1 : hostSize - 1 <= mailbox.lanes() ? 0 : FRAMES_TO_EARN_A_LANE;
        }

        void countTowardsLane() {
            if (framesUntilLane != 0) {
                framesUntilLane -= framesUntilLane > 0 ? 1 : 0;
                return;
            }
            lane = lane >= 0 ? lane : mailbox.takeLane();
            if (lane < 0) {
                framesUntilLane = -1;
            } else if (writer.tryWrite(0, lane, 0, Memory.NOTHING, 0, 0)) {
                writer = new RingWriter(mailbox, lane + 1, host.rank());
                framesUntilLane = -1;
            }
        }

        boolean canCopy() {
            if (!probed) {
                probed = true;
                String reason = host.whyNoSingleCopy(peer);
                copies = reason == null;
                if (reason != null && !reason.equals(Host.PEER_GONE)) {
                    host.give(reason);
                }
            }
            return copies;
        }
    }
}
