package io.jmpi.fabric;

import io.jmpi.core.bootstrap.Bootstrap;
import io.jmpi.core.settings.CoreSettings;
import io.jmpi.core.settings.Settings;
import io.jmpi.core.transport.BulkMover;
import io.jmpi.core.transport.Effort;
import io.jmpi.core.transport.FrameSink;
import io.jmpi.core.transport.Interest;
import io.jmpi.core.transport.RemoteMemory;
import io.jmpi.core.transport.Transport;
import java.util.BitSet;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Frames and bulk data over a {@link Wire}. */
final class FabricTransport implements Transport {
    /** How many operations it enrols at first, and how many more at most: for staging, and in place of those that lost peers hold. */
    static final int OPERATIONS = Outbox.SLOTS + Inbox.SLOTS + RmaMover.READS;

    static final int SPARE_OPERATIONS = Outbox.SPARE_SLOTS + Inbox.SPARE_SLOTS + Staging.OPERATIONS;

    /** How often a poll that may idle looks for a completion: a few microseconds on sockets. */
    private static final int IDLING_ATTEMPTS = 8;

    /** Work that has not moved for this long waits for a peer, and is looked at less often. */
    private static final long STALL_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

    private final Wire wire;
    private final WaitSet waitSet;
    private final Clock clock;
    private final Peers peers;
    private final Directory directory;
    private final Outbox outbox;
    private final Inbox inbox;
    private final @Nullable RmaMover mover;
    private final @Nullable Rdma rdma;
    private final Sleeper sleeper;
    private final Leaving leaving;
    private final Retirement retirement;
    private final Bursts bursts;
    private final int pieceBytes;
    private final long eagerLimit;
    private final boolean coalesce;
    private @Nullable String whyNotRdma;
    private @Nullable FrameSink sink;
    private final long timeoutSeconds;
    private @Nullable Pulse pulse;

    /** Whether the sleeper has been told of work that raises no event. */
    private boolean unfinished;

    private boolean stalling;
    private long stallingSince;
    private long framesSent;
    private long bytesSent;

    /**
     * Publishes this rank's card. It takes over the wire and the wait set, unless it throws.
     *
     * @param launcherThread runs requests to the launcher, in order, without the engine's lock
     */
    FabricTransport(
            Wire wire,
            WaitSet waitSet,
            Clock clock,
            Executor launcherThread,
            Settings settings,
            Bootstrap bootstrap,
            long jobKey) {
        this(wire, waitSet, clock, new LauncherDirectory(bootstrap, launcherThread, wire.card()), settings, jobKey);
    }

    FabricTransport(Wire wire, WaitSet waitSet, Clock clock, Directory directory, Settings settings, long jobKey) {
        this.directory = directory;
        this.wire = wire;
        this.waitSet = waitSet;
        this.clock = clock;
        eagerLimit = settings.get(FabricSettings.EAGER_LIMIT);
        long connectSeconds = settings.get(FabricSettings.CONNECT_TIMEOUT);
        timeoutSeconds = settings.get(CoreSettings.PEER_TIMEOUT);
        coalesce = settings.get(FabricSettings.COALESCE).equals("on");
        pieceBytes = wire.packetBytes() - 64;
        peers = new Peers(directory, wire, clock);
        outbox = new Outbox(wire, clock, peers, jobKey, connectSeconds);
        rdma = wire instanceof OneSidedWire oneSided
                ? new Rdma(oneSided, clock, peers, outbox, CoreSettings.survives(settings), this::onNewWork)
                : null;
        inbox = new Inbox(wire, clock, peers, outbox, rdma, jobKey);
        Registry registry = rdma == null ? null : rdma.registry;
        mover = wire instanceof RmaWire rma && rma.offersReads() ? new RmaMover(rma, clock, peers, registry) : null;
        sleeper = new Sleeper(waitSet, clock);
        leaving = new Leaving(peers, outbox, clock, wire.card().provider(), connectSeconds);
        retirement = new Retirement(wire, clock, peers, inbox, outbox, timeoutSeconds);
        bursts = new Bursts(clock);
        // Last, since a rank can publish only once, and a failure above may lead to another provider.
        directory.publishCard();
    }

    /** Says on attaching that this rank has fallen back to TCP, unless a lower one does. */
    void explainFallBack(@Nullable String whyNotRdma) {
        this.whyNotRdma = whyNotRdma;
    }

    /** For a bridge, whose numbers grow. */
    void makeRoomFor(int peer) {
        peers.makeRoomFor(peer);
    }

    @Override
    public void attach(FrameSink sink) {
        this.sink = sink;
        if (whyNotRdma != null) {
            directory.announceFallBack("jmpi: using TCP although " + RdmaHost.name() + " has an RDMA device. "
                    + whyNotRdma + " To choose TCP without this notice, set " + FabricSettings.PROVIDER.variable()
                    + "=none.");
        }
    }

    @Override
    public int pieceBytes(long messageBytes) {
        return pieceBytes;
    }

    @Override
    public long eagerLimit() {
        return eagerLimit;
    }

    @Override
    public boolean trySend(int rank, int kind, long first, long second, Object base, long offset, int bytes) {
        Peer peer = peers.get(rank);
        int packetBytes = peer.takesFrames() ? outbox.append(peer, kind, first, second, base, offset, bytes) : 0;
        if (packetBytes == 0) {
            return false;
        }
        framesSent++;
        bytesSent += bytes;
        if (coalesce && (kind & URGENT) == 0 && sleeper.isAttended() && bursts.shouldHold(peer, bytes, packetBytes)) {
            outbox.defer(peer);
        } else {
            outbox.post(peer);
        }
        if (bursts.isHolding() && !bursts.isFilling()) {
            postDeferred();
        }
        stalling = false;
        arrangePolling();
        return true;
    }

    /** Only urgent frames are staged: their peer acts at once, so that the buffers soon come back. */
    @Override
    public int trySendPieces(int rank, int kind, Object base, long offset, int bytes, int frameBytes) {
        if (rdma == null || !rdma.isDevice() || (kind & URGENT) == 0) {
            return 0;
        }
        int frames = rdma.trySendPieces(peers.get(rank), kind, base, offset, bytes, frameBytes);
        if (frames > 0) {
            framesSent += frames;
            stalling = false;
        }
        arrangePolling();
        return frames;
    }

    private void onNewWork() {
        stalling = false;
        arrangePolling();
    }

    @Override
    public int poll(Effort effort) {
        FrameSink sink = Objects.requireNonNull(this.sink);
        if (effort == Effort.PASSING && bursts.isFilling()) {
            return 0;
        }
        sleeper.onPoll();
        if (effort != Effort.PASSING) {
            bursts.endRuns();
        }
        int work = inbox.poll(sink, effort == Effort.IDLING && !unfinished ? IDLING_ATTEMPTS : 1);
        if (directory.busy) {
            work += directory.takeAnswers();
        }
        if (mover != null && mover.openPulls > 0) {
            work += mover.advance();
        }
        if (rdma != null && rdma.busy) {
            work += rdma.advance(sink);
        }
        // Last, since what has just arrived may have brought credits, and the sink's answers must not be held.
        if (outbox.hasDeferred) {
            work += postDeferred();
        }
        if (peers.hasLosses()) {
            work += peers.reportLosses(sink);
        }
        stalling &= work == 0;
        arrangePolling();
        return work;
    }

    private int postDeferred() {
        bursts.onPosted();
        return outbox.postDeferred();
    }

    private void arrangePolling() {
        if (outbox.needsPolling()
                || wire.needsPolling()
                || (mover != null && mover.openPulls > 0 && mover.needsPolling())
                || (rdma != null && rdma.busy)
                || directory.busy
                || peers.hasLosses()) {
            keepPolling();
        } else if (unfinished) {
            unfinished = false;
            stalling = false;
            sleeper.needsPolling(false, false);
        }
    }

    private void keepPolling() {
        unfinished = true;
        long now = clock.nanos();
        if (!stalling) {
            stalling = true;
            stallingSince = now;
        }
        boolean stalled = now - stallingSince > STALL_NANOS;
        sleeper.needsPolling(!stalled, stalled);
    }

    @Override
    public @Nullable BulkMover bulk(int peer) {
        return mover;
    }

    @Override
    public boolean usesRdma() {
        return !Offer.runsOnSockets(wire.card().provider());
    }

    @Override
    public @Nullable RemoteMemory remoteMemory() {
        return rdma;
    }

    @Override
    public boolean watch(Interest interest) {
        boolean small = interest == Interest.SMALL_RECEIVES;
        boolean byTicks = small && !sleeper.mayArmForReceives();
        sleeper.ticksForReceives(byTicks);
        if (byTicks || interest == Interest.NONE || interest == Interest.POLLING) {
            sleeper.disarm();
            return true;
        }
        if (!small) {
            postDeferred();
            arrangePolling();
        }
        inbox.postReceives();
        if (inbox.hasPackets()
                || (mover != null && mover.hasCompletions())
                || (waitSet.seesTraffic() && !waitSet.mayWait())) {
            return false;
        }
        sleeper.arm();
        return true;
    }

    @Override
    public void block(long nanos) {
        sleeper.block(nanos);
    }

    @Override
    public void wake() {
        waitSet.wake();
    }

    @Override
    public boolean hasLeft(int peer) {
        return peers.hasLeft(peer);
    }

    @Override
    public boolean alwaysSeesLeaving(int peer) {
        return leaving.alwaysReaches(peer);
    }

    @Override
    public void checkPeers(BitSet awaited) {
        for (int rank = awaited.nextSetBit(0); rank >= 0 && !leaving.hasBegun(); rank = awaited.nextSetBit(rank + 1)) {
            peers.get(rank); // from now on it is known, and gets signs of life
        }
        checkPulse();
        arrangePolling();
    }

    private void checkPulse() {
        if (pulse == null) {
            pulse = new Pulse(peers, inbox, outbox, clock, timeoutSeconds);
        }
        directory.takeAnswers();
        retirement.sweep();
        wire.tend();
        pulse.check();
    }

    @Override
    public boolean leave() {
        if (leaving.isCheckDue()) {
            checkPulse();
        }
        boolean done = (leaving.hasBegun() || rdma == null || rdma.isReadyToLeave()) && leaving.advance();
        arrangePolling();
        return done;
    }

    @Override
    public void revokePulls(int rank) {
        if (rank == ALL_PEERS) {
            if (mover != null) {
                mover.revokeAll();
            }
            if (rdma != null) {
                rdma.stop();
            }
            return;
        }
        Peer peer = peers.get(rank);
        peers.forget(peer);
        if (mover != null) {
            mover.revoke(peer);
        }
        retirement.retireIfDue(peer);
        if (rdma != null) {
            rdma.onGivenUp(peer);
        }
        arrangePolling();
    }

    @Override
    public void addCounters(Map<String, Long> counters) {
        String name = wire.transportName();
        counters.put(name + ".frames.sent", framesSent);
        counters.put(name + ".bytes.sent", bytesSent + (rdma == null ? 0 : rdma.bytesStaged()));
        counters.put(name + ".packets.sent", outbox.packetsSent());
        counters.put(name + ".packets.dropped", inbox.packetsDropped());
        counters.put(name + ".bytes.pulled", mover == null ? 0 : mover.bytesPulled());
        if (rdma != null) {
            counters.put(name + ".bytes.copied", bytesSent + inbox.bytesReceived() + rdma.bytesCopied());
            rdma.addCounters(counters);
        }
        wire.addCounters(counters);
    }

    @Override
    public void close() {
        directory.close();
        waitSet.close();
        revokePulls(ALL_PEERS);
        wire.close();
    }
}
