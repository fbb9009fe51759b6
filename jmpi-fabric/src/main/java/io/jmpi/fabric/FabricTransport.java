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
    /** A peer that has said goodbye may exit before it acknowledges ours, and not every provider reports that. */
    private static final long GOODBYE_GRACE_NANOS = TimeUnit.SECONDS.toNanos(1);

    private final Domain domain;
    private final Endpoint endpoint;
    private final Peers peers;
    private final Outbox outbox;
    private final Inbox inbox;
    private final RmaMover mover;
    private final Sleeper sleeper;
    private final Bursts bursts = new Bursts();
    private final int pieceBytes;
    private final long eagerLimit;
    private final long connectSeconds;
    private final boolean coalesce;
    private final @Nullable String whyNotVerbs;
    private @Nullable FrameSink sink;
    private final long timeoutSeconds;
    private @Nullable Pulse pulse;
    private boolean leaving;
    private boolean left;
    private long leavingSince;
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
        connectSeconds = settings.get(FabricSettings.CONNECT_TIMEOUT);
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
        arrangePolling();
        return work;
    }

    private int postDeferred() {
        bursts.onPosted();
        return outbox.postDeferred();
    }

    private void arrangePolling() {
        sleeper.needsPolling(outbox.needsPolling() || mover.needsPolling() || peers.hasLosses());
    }

    @Override
    public BulkMover bulk(int peer) {
        return mover;
    }

    @Override
    public boolean watch(Interest interest) {
        if (interest != Interest.RENDEZVOUS && interest != Interest.ANYTHING) {
            sleeper.disarm();
            return true;
        }
        postDeferred();
        arrangePolling();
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
    public void checkPeers(BitSet awaited) {
        for (int rank = awaited.nextSetBit(0); rank >= 0 && !leaving; rank = awaited.nextSetBit(rank + 1)) {
            // From now on it is known, and gets signs of life.
            Peer peer = peers.get(rank);
            if (peer.refused && !peer.hasAnswered() && peer.takesFrames()) {
                peers.askWhetherFinished(peer);
            }
        }
        if (pulse == null) {
            pulse = new Pulse(peers, outbox, timeoutSeconds);
        }
        pulse.check();
        arrangePolling();
    }

    /**
     * Each side of an exchange sends one goodbye, as its last packet. The peer's shows that it has consumed all that it
     * ever will, and that nothing more is coming: a socket closed with unread data would discard its unsent data too.
     */
    @Override
    public boolean leave() {
        long now = System.nanoTime();
        if (!leaving) {
            leaving = true;
            leavingSince = now;
        }
        boolean done = true;
        for (Peer peer : peers.known()) {
            peer.goodbyeDue = true;
            outbox.post(peer);
            if (peer.left) {
                done &= peer.lostBecause != null
                        || (peer.goodbyeSent && peer.slots == 0)
                        || now - peer.leftAt > GOODBYE_GRACE_NANOS;
            } else if (!peer.hasAnswered() && now - leavingSince > TimeUnit.SECONDS.toNanos(connectSeconds)) {
                // It may have left before it learnt of this rank, and then it never answers.
                peers.loseContact(peer, "no answer in " + connectSeconds + " s; it has finished, or cannot be reached");
            } else {
                done &= peer.lostBecause != null;
            }
        }
        arrangePolling();
        done &= !peers.hasLosses();
        if (done && !left) {
            left = true;
            peers.publishFinish();
        }
        return done;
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
        domain.closeEndpoint();
        mover.close();
        domain.close();
    }
}
