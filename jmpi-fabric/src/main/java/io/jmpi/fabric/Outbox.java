package io.jmpi.fabric;

import io.jmpi.core.transport.Transport;
import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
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

    /** How many are added at most, in place of those whose sends to lost peers do not end. */
    static final int SPARE_SLOTS = 512;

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

    private final Pool free = new Pool();
    private final Pool freeForControl = new Pool();
    private final List<Slot> slots = new ArrayList<>();
    private final ArrayDeque<Peer> unposted = new ArrayDeque<>();

    /** Whether {@link #postDeferred} has anything to try. */
    boolean hasDeferred;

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

    private void carve(MemorySegment memory, int slotBytes, Pool home) {
        for (long at = memory.byteSize() - slotBytes; at >= 0; at -= slotBytes) {
            Slot slot = new Slot(memory.asSlice(at, slotBytes), home);
            wire.enrol(slot);
            slots.add(slot);
            home.usable++;
            slot.next = home.top;
            home.top = slot;
        }
    }

    /** Drops what is queued for a peer that takes no frames, and stops counting on the end of what is in flight to it. */
    void abandon(Peer peer) {
        post(peer);
        for (int i = 0; i < slots.size() && peer.slots > 0; i++) {
            Slot slot = slots.get(i);
            if (slot.inFlight && !slot.stranded && peer.equals(slot.peer)) {
                slot.stranded = true;
                slot.home.usable--;
                bytesInFlight -= slot.length;
            }
        }
    }

    /** Replaces the slots that {@link #abandon} has stranded, while there are spares. */
    void replenish() {
        replenish(free, DATA_SLOTS, packetBytes);
        replenish(freeForControl, CONTROL_SLOTS, Packet.HEADER_BYTES);
    }

    private void replenish(Pool pool, int wanted, int slotBytes) {
        int count = Math.min(wanted - pool.usable, SLOTS + SPARE_SLOTS - slots.size());
        if (count > 0) {
            carve(wire.allocatePackets((long) count * slotBytes), slotBytes, pool);
        }
    }

    /** Whether so few slots are usable that one slow peer could hold them all. */
    boolean isExhausted() {
        return free.usable <= SLOTS_PER_PEER || freeForControl.usable == 0;
    }

    /** Whether {@link #append} is sure to take any frame. */
    boolean hasRoom(Peer peer) {
        return free.top != null && peer.slots < SLOTS_PER_PEER;
    }

    /** Queues a frame, and returns the length of its packet, or 0 if there is no room. Then post or defer. */
    int append(Peer peer, int kind, long first, long second, Object base, long offset, int bytes) {
        int frameBytes = Packet.frameBytes(bytes);
        Slot last = peer.lastQueued;
        if (last != null && last.length + frameBytes <= packetBytes) {
            last.packet.writeFrame(last.length, kind, first, second, base, offset, bytes);
            last.length += frameBytes;
            return last.length;
        }
        Slot slot = free.top;
        if (slot == null || peer.slots >= SLOTS_PER_PEER) {
            return 0;
        }
        // The copy may throw, so nothing changes before it.
        slot.packet.writeFrame(Packet.HEADER_BYTES, kind, first, second, base, offset, bytes);
        slot.take(peer, Packet.DATA);
        slot.length += frameBytes;
        if (last == null) {
            peer.firstQueued = slot;
        } else {
            last.next = slot;
        }
        peer.lastQueued = slot;
        peer.hasFrames = true;
        return slot.length;
    }

    /** Posts what the peer is due, and defers what cannot go yet. Returns the number of packets posted. */
    int post(Peer peer) {
        int posted = 0;
        for (Slot slot = peer.firstQueued; slot != null; slot = peer.firstQueued) {
            Slot next = slot.next;
            if (!peer.takesFrames()) {
                slot.release();
            } else if (peer.hasCredit() && transmit(peer, slot, true)) {
                peer.sendSequence++;
                posted++;
            } else if (peer.takesFrames()) {
                return posted + postControl(peer);
            } else {
                continue; // the refusal has lost the peer
            }
            peer.firstQueued = next;
            if (next == null) {
                peer.lastQueued = null;
            }
        }
        return peer.goodbyeDue || peer.isDueCredit() ? posted + postControl(peer) : posted;
    }

    private int postControl(Peer peer) {
        if (peer.goodbyeSent || peer.lostBecause != null || (peer.left && Leaving.isPastGrace(peer, clock.nanos()))) {
            return 0;
        }
        boolean goodbye = peer.goodbyeDue && peer.firstQueued == null;
        boolean wanted = goodbye || peer.isDueCredit();
        int type = !goodbye ? Packet.CREDIT : peer.left ? Packet.FAREWELL : Packet.GOODBYE;
        // A goodbye needs its completion, since the endpoint may be closed next.
        boolean posted = wanted && transmitHeader(peer, type, !goodbye);
        peer.goodbyeSent = posted && goodbye;
        endIfBothHaveLeft(peer);
        if (peer.firstQueued != null || (wanted && !posted)) {
            defer(peer);
        }
        return posted ? 1 : 0;
    }

    void endIfBothHaveLeft(Peer peer) {
        if (peer.left && peer.goodbyeSent) {
            wire.endExchange(peer.address);
        }
    }

    /** Whether the goodbye has got as far as the wire can tell. */
    boolean hasDeliveredGoodbye(Peer peer) {
        return peer.goodbyeSent && peer.slots == 0 && wire.hasEndedExchange(peer.address);
    }

    /** Sends the running totals, or the goodbye again. If that cannot go now, the next check tries again. */
    void signOfLife(Peer peer) {
        if (transmitHeader(peer, peer.goodbyeSent ? Packet.GOODBYE : Packet.CREDIT, true)) {
            peer.neglectedNanos = 0;
        }
    }

    private boolean transmitHeader(Peer peer, int type, boolean mayInject) {
        Slot slot = freeForControl.top;
        if (slot == null) {
            return false;
        }
        slot.take(peer, type);
        boolean posted = transmit(peer, slot, mayInject);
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
            hasDeferred = true;
        }
    }

    int postDeferred() {
        int posted = 0;
        for (int i = unposted.size(); i > 0; i--) {
            Peer peer = unposted.removeFirst();
            peer.listed = false;
            posted += post(peer);
        }
        hasDeferred = !unposted.isEmpty();
        return posted;
    }

    /** Whether something that was accepted may not leave without another poll. */
    boolean needsPolling() {
        return hasDeferred || bytesInFlight > SURELY_SENT_BYTES;
    }

    long packetsSent() {
        return packetsSent;
    }

    private boolean transmit(Peer peer, Slot slot, boolean mayInject) {
        if (peer.address == Wire.NO_ADDRESS) {
            return false;
        }
        slot.packet.seal(jobKey, rank, peer.sendSequence, peer.consumed, peer.pace, slot.type);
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
            slot.inFlight = true;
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

    /** Free slots: a stack, so that the one in use stays in the cache. */
    private static final class Pool {
        private @Nullable Slot top;

        /** Its slots, free or not, but for the stranded ones. */
        private int usable;
    }

    /** The buffer of one outgoing packet. */
    final class Slot extends Operation {
        private final Packet packet;
        private final Pool home;
        private int length = Packet.HEADER_BYTES;
        private int type;
        private @Nullable Peer peer;
        private boolean inFlight;

        /** In flight to a peer that has retired. It may never come back. */
        private boolean stranded;

        /** In its pool, or in its peer's queue. */
        private @Nullable Slot next;

        private Slot(MemorySegment buffer, Pool home) {
            super(buffer);
            this.home = home;
            packet = new Packet(buffer, wire.usesLibrary());
        }

        @Override
        void onComplete(long unused) {
            if (stranded) {
                stranded = false;
                home.usable++;
            } else {
                bytesInFlight -= length;
            }
            inFlight = false;
            release();
        }

        @Override
        void onError(int error) {
            Peer to = Objects.requireNonNull(peer);
            if (type != Packet.FAREWELL && (type != Packet.GOODBYE || ++to.failedGoodbyes == GOODBYE_ATTEMPTS)) {
                peers.loseConnection(to, wire.describe(error, "fi_tsend"));
            }
            onComplete(0);
        }

        /** It must be the top of its pool. */
        private void take(Peer peer, int type) {
            home.top = next;
            next = null;
            this.peer = peer;
            this.type = type;
            peer.slots++;
        }

        private void release() {
            Objects.requireNonNull(peer).slots--;
            length = Packet.HEADER_BYTES;
            next = home.top;
            home.top = this;
        }
    }
}
