package io.jmpi.fabric;

import io.jmpi.core.memory.Memory;
import io.jmpi.core.transport.Transport;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Packs frames into packets and posts them. A packet waits in its peer's queue while there is no credit or connection,
 * or while a burst fills it. It gets its header only as it is posted, so the queue can be dropped without a gap.
 *
 * <p>Data that waits for credit may hold all its slots, so credit and goodbyes have slots of their own, which never wait.
 */
final class Outbox {
    private static final int DATA_SLOTS = 64;
    private static final int CONTROL_SLOTS = 32;
    static final int SLOTS = DATA_SLOTS + CONTROL_SLOTS;

    /** So that a few slow peers leave slots for the rest. */
    private static final int SLOTS_PER_PEER = 16;

    /** A socket takes this much at once. Past it, the rest may be waiting for a poll. */
    private static final int SURELY_SENT_BYTES = 32 << 10;

    /** A goodbye that fails is repeated, but not for ever: on some providers nothing else shows a dead peer. */
    private static final int GOODBYE_ATTEMPTS = 3;

    private final Wire wire;
    private final Clock clock;
    private final Peers peers;
    private final long jobKey;
    private final int rank;
    private final int packetBytes;
    private final long injectBytes;
    private final long connectSeconds;

    /** A stack, so that the slot in use stays in the cache. */
    private final ArrayDeque<Slot> free = new ArrayDeque<>(DATA_SLOTS);

    private final ArrayDeque<Slot> freeForControl = new ArrayDeque<>(CONTROL_SLOTS);
    private final ArrayDeque<Peer> unposted = new ArrayDeque<>();
    private long bytesInFlight;
    private long packetsSent;

    Outbox(Wire wire, Clock clock, Peers peers, long jobKey, long connectSeconds) {
        this.wire = wire;
        this.clock = clock;
        this.peers = peers;
        this.jobKey = jobKey;
        rank = peers.ownRank();
        packetBytes = wire.packetBytes();
        this.connectSeconds = connectSeconds;
        injectBytes = wire.injectBytes();
        long dataBytes = (long) DATA_SLOTS * packetBytes;
        MemorySegment pool = wire.allocatePackets(dataBytes + CONTROL_SLOTS * Packet.HEADER_BYTES);
        carve(pool.asSlice(0, dataBytes), packetBytes, free);
        carve(pool.asSlice(dataBytes), Packet.HEADER_BYTES, freeForControl);
    }

    private void carve(MemorySegment memory, int slotBytes, ArrayDeque<Slot> home) {
        for (long at = 0; at < memory.byteSize(); at += slotBytes) {
            Slot slot = new Slot(memory.asSlice(at, slotBytes), home);
            wire.enrol(slot);
            home.addLast(slot);
        }
    }

    /** Queues a frame, and returns the length of its packet, or 0 if there is no room. Then post or defer. */
    int append(Peer peer, int kind, long first, long second, Object base, long offset, int bytes) {
        int frameBytes = Packet.frameBytes(bytes);
        Slot slot = peer.queued.peekLast();
        boolean fresh = slot == null || slot.length + frameBytes > packetBytes;
        if (slot == null || fresh) {
            slot = free.peekFirst();
            if (slot == null || peer.slots >= SLOTS_PER_PEER) {
                return 0;
            }
        }
        // The copy may throw, so nothing changes before it.
        if (bytes > 0) {
            Memory.read(base, offset, slot.buffer, (long) slot.length + Packet.FRAME_BYTES, bytes);
        }
        Packet.writeFrame(slot.packet, slot.length, kind, first, second, bytes);
        slot.length += frameBytes;
        if (fresh) {
            peer.queued.addLast(take(free, peer));
            peer.hasFrames = true;
        }
        return slot.length;
    }

    /** Posts what the peer is due, and defers what cannot go yet. Returns the number of packets posted. */
    int post(Peer peer) {
        int posted = 0;
        while (peer.takesFrames() && !peer.queued.isEmpty()) {
            if (!peer.hasCredit() || !transmit(peer, peer.queued.getFirst(), Packet.DATA, true)) {
                break;
            }
            peer.queued.removeFirst();
            peer.sendSequence++;
            posted++;
        }
        if (!peer.queued.isEmpty() || peer.goodbyeDue || peer.isDueCredit()) {
            posted += postControl(peer);
        }
        return posted;
    }

    private int postControl(Peer peer) {
        while (!peer.takesFrames() && !peer.queued.isEmpty()) {
            peer.queued.removeFirst().release();
        }
        if (peer.goodbyeSent || peer.lostBecause != null || (peer.left && Leaving.isPastGrace(peer, clock.nanos()))) {
            return 0;
        }
        boolean goodbye = peer.goodbyeDue && peer.queued.isEmpty();
        boolean wanted = goodbye || peer.isDueCredit();
        int type = !goodbye ? Packet.CREDIT : peer.left ? Packet.FAREWELL : Packet.GOODBYE;
        // A goodbye needs its completion, since the endpoint may be closed next.
        boolean posted = wanted && transmitHeader(peer, type, !goodbye);
        peer.goodbyeSent = posted && goodbye;
        if (!peer.queued.isEmpty() || (wanted && !posted)) {
            defer(peer);
        }
        return posted ? 1 : 0;
    }

    /** Sends the running totals, or the goodbye again. If that cannot go now, the next check tries again. */
    void signOfLife(Peer peer) {
        if (transmitHeader(peer, peer.goodbyeSent ? Packet.GOODBYE : Packet.CREDIT, true)) {
            peer.neglectedNanos = 0;
        }
    }

    private boolean transmitHeader(Peer peer, int type, boolean mayInject) {
        if (freeForControl.isEmpty()) {
            return false;
        }
        Slot slot = take(freeForControl, peer);
        boolean posted = transmit(peer, slot, type, mayInject);
        if (!posted) {
            slot.release();
        }
        return posted;
    }

    /** Leaves the peer's packets to {@link #postDeferred}. */
    void defer(Peer peer) {
        if (!peer.listed) {
            peer.listed = true;
            unposted.addLast(peer);
        }
    }

    int postDeferred() {
        int posted = 0;
        for (int i = unposted.size(); i > 0; i--) {
            Peer peer = unposted.removeFirst();
            peer.listed = false;
            posted += post(peer);
        }
        return posted;
    }

    /** Whether something that was accepted may not leave without another poll. */
    boolean needsPolling() {
        return !unposted.isEmpty() || bytesInFlight > SURELY_SENT_BYTES;
    }

    long packetsSent() {
        return packetsSent;
    }

    private static Slot take(ArrayDeque<Slot> home, Peer peer) {
        Slot slot = home.removeFirst();
        slot.peer = peer;
        peer.slots++;
        return slot;
    }

    private boolean transmit(Peer peer, Slot slot, int type, boolean mayInject) {
        Packet.writeHeader(slot.packet, jobKey, rank, peer.sendSequence, peer.consumed, type);
        boolean injected = mayInject && slot.length <= injectBytes;
        long result =
                injected ? wire.inject(slot, slot.length, peer.address) : wire.send(slot, slot.length, peer.address);
        if (result != 0) {
            onRefusal(peer, result);
            return false;
        }
        peer.refused = false;
        peer.connected = true;
        peer.credited = peer.consumed;
        packetsSent++;
        if (injected) {
            slot.release();
        } else {
            bytesInFlight += slot.length;
        }
        return true;
    }

    private void onRefusal(Peer peer, long result) {
        if (result != Wire.AGAIN) {
            peers.loseConnection(peer, wire.describe(result, "fi_tsend"));
        } else if (!peer.refused) {
            peer.refused = true;
            peer.refusedSince = clock.nanos();
        } else if (isBroken(peer)) {
            peers.loseConnection(peer, "no new one can be made, so its process has ended or the network has failed");
        } else if (clock.nanos() - peer.refusedSince > TimeUnit.SECONDS.toNanos(connectSeconds)) {
            peers.loseContact(
                    peer,
                    "no connection over " + wire.card().provider() + " for " + connectSeconds + " s ("
                            + FabricSettings.CONNECT_TIMEOUT.name() + "); it has finished, or cannot be reached");
        }
    }

    /** Over sockets, libfabric reports no closed connection. It refuses packets while it tries to make a new one. */
    private boolean isBroken(Peer peer) {
        return peer.connected
                && bytesInFlight == 0
                && peer.silentNanos > Transport.LOSS_DELAY_NANOS / 2
                && !peer.heardFrom
                && clock.nanos() - peer.refusedSince > Transport.LOSS_DELAY_NANOS
                && Offer.runsOnSockets(wire.card().provider());
    }

    /** The buffer of one outgoing packet. */
    final class Slot extends Operation {
        private final ByteBuffer packet;
        private final ArrayDeque<Slot> home;
        private int length = Packet.HEADER_BYTES;
        private @Nullable Peer peer;

        private Slot(MemorySegment buffer, ArrayDeque<Slot> home) {
            super(buffer);
            this.home = home;
            packet = Packet.view(buffer);
        }

        @Override
        void onComplete(long unused) {
            bytesInFlight -= length;
            release();
        }

        @Override
        void onError(int error) {
            Peer to = Objects.requireNonNull(peer);
            int type = Packet.type(packet);
            if (type != Packet.FAREWELL && (type != Packet.GOODBYE || ++to.failedGoodbyes == GOODBYE_ATTEMPTS)) {
                peers.loseConnection(to, wire.describe(error, "fi_tsend"));
            }
            onComplete(0);
        }

        private void release() {
            Objects.requireNonNull(peer).slots--;
            length = Packet.HEADER_BYTES;
            home.addFirst(this);
        }
    }
}
