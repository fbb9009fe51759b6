package io.jmpi.fabric;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.core.bootstrap.Bootstrap;
import io.jmpi.core.settings.CoreSettings;
import io.jmpi.core.settings.Settings;
import io.jmpi.core.transport.BulkMover;
import io.jmpi.core.transport.Effort;
import io.jmpi.core.transport.FrameSink;
import io.jmpi.core.transport.Interest;
import io.jmpi.core.transport.Transport;
import java.lang.foreign.Arena;
import java.util.BitSet;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Frames and bulk data over one reliable, connectionless libfabric endpoint. */
final class FabricTransport implements Transport {
    /** Work that has not moved for this long waits for a peer, and is looked at less often. */
    private static final long STALL_NANOS = TimeUnit.MILLISECONDS.toNanos(20);

    private final Domain domain;
    private final Endpoint endpoint;
    private final Peers peers;
    private final Outbox outbox;
    private final Inbox inbox;
    private final RmaMover mover;
    private final Sleeper sleeper;
    private final Leaving leaving;
    private final Bursts bursts = new Bursts();
    private final int pieceBytes;
    private final long eagerLimit;
    private final boolean coalesce;
    private final @Nullable String whyNotVerbs;
    private @Nullable FrameSink sink;
    private final long timeoutSeconds;
    private @Nullable Pulse pulse;
    private boolean stalling;
    private long stallingSince;
    private long framesSent;
    private long bytesSent;

    static Transport open(Settings settings, Bootstrap bootstrap, long jobKey, boolean oneHost) {
        try (Arena arena = Arena.ofConfined()) {
            SignalHandlers handlers = new SignalHandlers(arena);
            try {
                Libfabric library = Libfabric.load(settings.get(FabricSettings.LIBRARY), bootstrap.size());
                handlers.restore();
                Discovery discovery = new Discovery(library, settings, oneHost);
                Discovery.Choice choice = discovery.choose();
                boolean verbs = Offer.isVerbs(Offer.of(choice.info()).provider());
                try {
                    return open(library, choice, settings, bootstrap, jobKey);
                } catch (MpiException e) {
                    if (!verbs) {
                        throw e;
                    }
                    String cause = e.getMessage() + ". "
                            + Objects.requireNonNullElse(RdmaHost.memlockAdvice(), "FI_LOG_LEVEL=warn shows why.");
                    if (!discovery.isAutomatic()) {
                        throw new MpiException(ErrorClass.OTHER, cause, e);
                    }
                    return open(library, discovery.fallBack(cause), settings, bootstrap, jobKey);
                }
            } finally {
                handlers.restore();
            }
        }
    }

    private static Transport open(
            Libfabric library, Discovery.Choice choice, Settings settings, Bootstrap bootstrap, long jobKey) {
        Domain domain = new Domain(library, choice.info(), jobKey);
        try {
            domain.open(bootstrap.size());
            return new FabricTransport(domain, choice.whyNotVerbs(), settings, bootstrap, jobKey);
        } catch (RuntimeException e) {
            domain.close();
            throw e;
        }
    }

    private FabricTransport(
            Domain domain, @Nullable String whyNotVerbs, Settings settings, Bootstrap bootstrap, long jobKey) {
        this.whyNotVerbs = whyNotVerbs;
        this.domain = domain;
        eagerLimit = settings.get(FabricSettings.EAGER_LIMIT);
        long connectSeconds = settings.get(FabricSettings.CONNECT_TIMEOUT);
        timeoutSeconds = settings.get(CoreSettings.PEER_TIMEOUT);
        coalesce = settings.get(FabricSettings.COALESCE).equals("on");
        int packetBytes = Offer.runsOnSockets(domain.provider) ? Packet.TCP_BYTES : Packet.DEVICE_BYTES;
        pieceBytes = packetBytes - 64;
        endpoint = new Endpoint(domain, Outbox.SLOTS + Inbox.SLOTS + RmaMover.READS);
        peers = new Peers(bootstrap, domain, endpoint.name(), whyNotVerbs != null);
        outbox = new Outbox(domain, endpoint, peers, jobKey, bootstrap.rank(), packetBytes, connectSeconds);
        inbox = new Inbox(domain, endpoint, peers, outbox, jobKey, packetBytes);
        mover = new RmaMover(domain, endpoint, peers);
        sleeper = new Sleeper(domain, endpoint.waitDescriptor());
        leaving = new Leaving(peers, outbox, domain.provider, connectSeconds);
        // Last, since a rank can publish only once, and a failure above may lead to another provider.
        peers.publish();
    }

    @Override
    public void attach(FrameSink sink) {
        this.sink = sink;
        if (whyNotVerbs != null && peers.isFirstToFallBack()) {
            System.err.println("jmpi: using TCP although " + RdmaHost.name() + " has an RDMA device. " + whyNotVerbs
                    + " To choose TCP without this notice, set " + FabricSettings.PROVIDER.variable() + "=tcp.");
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
        int work = 0;
        if (!inbox.hasPackets()) {
            inbox.postReceives();
            work += endpoint.progress();
        }
        if (inbox.hasPackets()) {
            work += inbox.deliver(sink);
        }
        work += mover.advance();
        // Last, since what has just arrived may have brought credits, and the sink's answers must not be held.
        work += postDeferred();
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
        if (!outbox.needsPolling() && !mover.needsPolling() && !peers.hasLosses()) {
            stalling = false;
            sleeper.needsPolling(false, false);
            return;
        }
        long now = System.nanoTime();
        if (!stalling) {
            stalling = true;
            stallingSince = now;
        }
        boolean stalled = now - stallingSince > STALL_NANOS;
        sleeper.needsPolling(!stalled, stalled);
    }

    @Override
    public BulkMover bulk(int peer) {
        return mover;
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
        if (inbox.hasPackets() || mover.hasCompletions() || (sleeper.hasDescriptor() && !endpoint.mayWait())) {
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
        sleeper.wake();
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
            pulse = new Pulse(peers, inbox, outbox, timeoutSeconds);
        }
        pulse.check();
    }

    @Override
    public boolean leave() {
        if (leaving.isCheckDue()) {
            checkPulse();
        }
        boolean done = leaving.advance();
        arrangePolling();
        return done;
    }

    @Override
    public void revokePulls(int peer) {
        mover.revoke();
    }

    @Override
    public void addCounters(Map<String, Long> counters) {
        counters.put("fabric.provider." + Offer.coreOf(domain.provider), 1L);
        counters.put("fabric.frames.sent", framesSent);
        counters.put("fabric.bytes.sent", bytesSent);
        counters.put("fabric.bytes.pulled", mover.bytesPulled());
        counters.put("fabric.packets.sent", outbox.packetsSent());
        counters.put("fabric.packets.dropped", inbox.packetsDropped());
    }

    @Override
    public void close() {
        sleeper.close();
        mover.revoke();
        domain.closeEndpoint();
        mover.close();
        domain.close();
    }
}
