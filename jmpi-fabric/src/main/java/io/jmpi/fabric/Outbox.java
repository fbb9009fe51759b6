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
 */
final class Outbox {
    static final int SLOTS = 64;

    /** So that a few slow peers leave slots for the rest. */
    private static final int SLOTS_PER_PEER = 16;

    /** A socket takes this much at once. Past it, the rest may be waiting for a poll. */
    private static final int SURELY_SENT_BYTES = 32 << 10;

    private final Domain domain;
    private final Endpoint endpoint;
    private final Peers peers;
    private final long jobKey;
    private final int rank;
    private final int packetBytes;
    private final long injectBytes;
    private final long connectSeconds;
    private final MemorySegment descriptor;

    /** A stack, so that the slot in use stays in the cache. */
    private final ArrayDeque<Slot> free = new ArrayDeque<>(SLOTS);

    private final ArrayDeque<Peer> unposted = new ArrayDeque<>();
    private long bytesInFlight;
    private long packetsSent;

    Outbox(Domain domain, Endpoint endpoint, Peers peers, long jobKey, int rank, int packetBytes, long connectSeconds) {
        this.domain = domain;
        this.endpoint = endpoint;
        this.peers = peers;
        this.jobKey = jobKey;
        this.rank = rank;
        this.packetBytes = packetBytes;
        this.connectSeconds = connectSeconds;
        injectBytes = domain.injectBytes();
        MemorySegment pool = domain.allocate((long) SLOTS * packetBytes);
        descriptor = domain.registerPool(pool);
        for (long i = 0; i < SLOTS; i++) {
            Slot slot = new Slot(pool.asSlice(i * packetBytes, packetBytes));
            endpoint.enrol(slot);
            free.addLast(slot);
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
            peer.queued.addLast(take(peer));
        }
        return slot.length;
    }

    /** Posts what the peer is due, and defers what cannot go yet. Returns the number of packets posted. */
    int post(Peer peer) {
        int posted = 0;
        while (peer.takesFrames() && !peer.queued.isEmpty()) {
            if (peer.credits == 0 || !transmit(peer, peer.queued.getFirst(), Packet.DATA)) {
                break;
            }
            peer.queued.removeFirst();
            peer.credits--;
            posted++;
        }
        if (!peer.queued.isEmpty() || peer.goodbyeDue || peer.owed >= Packet.WINDOW / 2) {
            posted += postControl(peer);
        }
        return posted;
    }

    private int postControl(Peer peer) {
        while (!peer.takesFrames() && !peer.queued.isEmpty()) {
            peer.queued.removeFirst().release();
        }
        if (peer.goodbyeSent || peer.lostBecause != null) {
            return 0;
        }
        boolean goodbye = peer.goodbyeDue && peer.queued.isEmpty();
        boolean wanted = goodbye || peer.owed >= Packet.WINDOW / 2;
        boolean posted = false;
        if (wanted && !free.isEmpty()) {
            Slot slot = take(peer);
            posted = transmit(peer, slot, goodbye ? Packet.GOODBYE : Packet.CREDIT);
            peer.goodbyeSent = posted && goodbye;
            if (!posted) {
                slot.release();
            }
        }
        if (!peer.queued.isEmpty() || (wanted && !posted)) {
            defer(peer);
        }
        return posted ? 1 : 0;
    }

    /** Sends an empty return of credits. If that cannot go now, the next check tries again. */
    void signOfLife(Peer peer) {
        if (!free.isEmpty()) {
            Slot slot = take(peer);
            if (transmit(peer, slot, Packet.CREDIT)) {
                peer.neglectedNanos = 0;
            } else {
                slot.release();
            }
        }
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

    private Slot take(Peer peer) {
        Slot slot = free.removeFirst();
        slot.peer = peer;
        peer.slots++;
        return slot;
    }

    private boolean transmit(Peer peer, Slot slot, int type) {
        Packet.writeHeader(slot.packet, jobKey, rank, peer.sendSequence, peer.owed, type);
        // A goodbye needs its completion, since the endpoint may be closed next.
        boolean injected = slot.length <= injectBytes && type != Packet.GOODBYE;
        long result = injected
                ? endpoint.inject(slot.buffer, slot.length, peer.address)
                : endpoint.send(slot.buffer, slot.length, descriptor, peer.address, slot);
        if (result != 0) {
            onRefusal(peer, result);
            return false;
        }
        peer.refused = false;
        peer.connected = true;
        peer.owed = 0;
        if (type != Packet.CREDIT) {
            peer.sendSequence++;
        }
        packetsSent++;
        if (injected) {
            slot.release();
        } else {
            bytesInFlight += slot.length;
        }
        return true;
    }

    private void onRefusal(Peer peer, long result) {
        if (result != Endpoint.AGAIN) {
            peers.loseContact(peer, domain.library.describe(result, "fi_tsend"));
        } else if (!peer.refused) {
            peer.refused = true;
            peer.refusedSince = System.nanoTime();
        } else if (isBroken(peer)) {
            peers.lose(peer, "the connection has closed; its process has ended");
        } else if (System.nanoTime() - peer.refusedSince > TimeUnit.SECONDS.toNanos(connectSeconds)) {
            peers.loseContact(
                    peer,
                    "no connection over " + domain.provider + " for " + connectSeconds + " s ("
                            + FabricSettings.CONNECT_TIMEOUT.name() + "); it has finished, or cannot be reached");
        }
    }

    /** Over sockets, libfabric reports no closed connection. It refuses packets while it tries to make a new one. */
    private boolean isBroken(Peer peer) {
        return peer.connected
                && bytesInFlight == 0
                && peer.silentNanos > Transport.LOSS_DELAY_NANOS / 2
                && !peer.heardFrom
                && System.nanoTime() - peer.refusedSince > Transport.LOSS_DELAY_NANOS
                && Offer.runsOnSockets(domain.provider);
    }

    /** The buffer of one outgoing packet. */
    final class Slot extends Operation {
        private final MemorySegment buffer;
        private final ByteBuffer packet;
        private int length = Packet.HEADER_BYTES;
        private @Nullable Peer peer;

        private Slot(MemorySegment buffer) {
            this.buffer = buffer;
            packet = Packet.view(buffer);
        }

        @Override
        void onComplete(long unused) {
            bytesInFlight -= length;
            release();
        }

        @Override
        void onError(int error) {
            peers.loseContact(Objects.requireNonNull(peer), domain.library.describe(error, "fi_tsend"));
            onComplete(0);
        }

        private void release() {
            Objects.requireNonNull(peer).slots--;
            length = Packet.HEADER_BYTES;
            free.addFirst(this);
        }
    }
}
