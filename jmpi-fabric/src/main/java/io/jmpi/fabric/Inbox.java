package io.jmpi.fabric;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.core.transport.FrameSink;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** Keeps receives posted, checks what arrives, puts it in order, and hands its frames to the sink. */
final class Inbox {
    static final int SLOTS = 2 * Packet.WINDOW;

    /** How many are added at most, for those that lost peers may hold. */
    static final int SPARE_SLOTS = 64;

    /** More than the sequence numbers that can be open at once: a window of data and a goodbye. */
    private static final int REORDER_SPAN = 2 * Packet.WINDOW;

    private static final int FRAMES_PER_POLL = 256;

    private final Wire wire;
    private final Clock clock;
    private final Peers peers;
    private final Outbox outbox;
    private final @Nullable Rdma rdma;
    private final long jobKey;

    /** The list of packets whose turn has come. */
    private @Nullable Slot firstReady;

    private @Nullable Slot lastReady;

    /** A stack of the slots that wait to be posted. */
    private @Nullable Slot unposted;

    private int sparesAdded;
    private int keptEarly;
    private long packetsDropped;
    private long bytesReceived;

    Inbox(Wire wire, Clock clock, Peers peers, Outbox outbox, @Nullable Rdma rdma, long jobKey) {
        this.rdma = rdma;
        this.wire = wire;
        this.clock = clock;
        this.peers = peers;
        this.outbox = outbox;
        this.jobKey = jobKey;
        int packetBytes = wire.packetBytes();
        MemorySegment pool = wire.allocatePackets((long) SLOTS * packetBytes);
        for (long i = 0; i < SLOTS; i++) {
            Slot slot = new Slot(pool.asSlice(i * packetBytes, packetBytes));
            wire.enrol(slot);
            recycle(slot);
        }
        postReceives();
    }

    /** Called before the queue is read, not as each packet is consumed: by then the answer to it is on its way. */
    void postReceives() {
        for (Slot slot = unposted; slot != null; slot = unposted) {
            long result = wire.receive(slot);
            if (result == Wire.AGAIN) {
                return;
            } else if (result < 0) {
                throw new MpiException(ErrorClass.OTHER, wire.describe(result, "fi_trecv"));
            }
            unposted = slot.next;
        }
    }

    /** Drops the peer's packets that wait for an earlier one. */
    void dropEarly(Peer peer) {
        if (peer.early != null) {
            for (Slot slot : peer.early) {
                if (slot != null) {
                    keptEarly--;
                    drop(slot);
                }
            }
            peer.early = null;
        }
    }

    /** Makes up for a receive that may never end. If there are none left, the peers fall silent and so are lost. */
    void addSpare() {
        if (sparesAdded < SPARE_SLOTS) {
            Slot slot = new Slot(wire.allocatePackets(wire.packetBytes()));
            wire.enrol(slot);
            sparesAdded++;
            recycle(slot);
        }
    }

    boolean hasPackets() {
        return firstReady != null;
    }

    /** Whether every slot holds a packet that waits for an earlier one, which therefore has no slot to arrive in. */
    boolean isClogged() {
        return keptEarly >= SLOTS;
    }

    long packetsDropped() {
        return packetsDropped;
    }

    /** The payload of the sink's frames that came in packets. */
    long bytesReceived() {
        return bytesReceived;
    }

    /** Drives the wire unless packets are left over. Returns the number of completions, frames and goodbyes. */
    int poll(FrameSink sink, int attempts) {
        int work = 0;
        if (firstReady == null) {
            if (unposted != null) {
                postReceives();
            }
            work = wire.progress(attempts);
        }
        return firstReady == null ? work : work + deliver(sink);
    }

    private int deliver(FrameSink sink) {
        int delivered = 0;
        for (Slot slot = firstReady; slot != null && delivered < FRAMES_PER_POLL; slot = firstReady) {
            Packet packet = slot.packet;
            Peer peer = peers.get(packet.source);
            int frame = slot.nextFrame;
            delivered++;
            if (packet.type != Packet.DATA) {
                firstReady = slot.next;
                recycle(slot);
                onGoodbye(peer, packet.type == Packet.GOODBYE);
                continue;
            }
            // Move on first, in case the sink throws. The buffer stays as it is until the next poll posts it.
            slot.nextFrame = packet.readFrame(frame);
            if (slot.nextFrame == slot.length) {
                firstReady = slot.next;
                recycle(slot);
                peer.consumed++;
                if (peer.isDueCredit()) {
                    outbox.post(peer);
                }
            }
            long payload = (long) frame + Packet.FRAME_BYTES;
            int kind = packet.kind;
            int bytes = packet.payloadBytes;
            bytesReceived += kind == Packet.OWN_KIND ? 0 : bytes;
            if (rdma != null
                    && (kind == Packet.OWN_KIND || rdma.holdsFrames)
                    && rdma.intercept(peer, kind, packet.first, packet.second, packet, payload, bytes)) {
                continue;
            }
            if (!sink.onFrame(peer.rank, kind, packet.first, packet.second, packet, payload, bytes)) {
                break;
            }
        }
        return delivered;
    }

    private void recycle(Slot slot) {
        slot.next = unposted;
        unposted = slot;
    }

    private void onGoodbye(Peer peer, boolean wantsAnswer) {
        if (peer.left && wantsAnswer) {
            peer.goodbyeSent = false; // it asks again, so the answer may be lost
        }
        peer.left = true;
        peer.leftAt = clock.nanos();
        peer.goodbyeDue = true;
        outbox.endIfBothHaveLeft(peer);
        outbox.post(peer);
    }

    private void admit(Slot slot) {
        Packet packet = slot.packet;
        if (!packet.accept(slot.length, jobKey, peers.size())) {
            drop(slot);
            return;
        }
        Peer peer = peers.get(packet.source);
        if (peer.shutOut) {
            drop(slot);
            return;
        }
        peer.heardFrom = true;
        if (packet.pace > peer.pace) {
            peer.pace = packet.pace;
        }
        int consumed = (packet.consumed - peer.acknowledged) & 0xFF; // above a window if the news is stale
        if (consumed <= peer.sendSequence - peer.acknowledged) {
            peer.acknowledged += consumed;
        }
        int ahead = (packet.sequence - peer.receiveSequence) & 0xFFFF;
        if (ahead > 0 && ahead < REORDER_SPAN) {
            peer.promised = peer.receiveSequence + Math.max(ahead, peer.promised - peer.receiveSequence);
        }
        if (packet.type == Packet.CREDIT) {
            recycle(slot);
            return;
        }
        slot.nextFrame = Packet.HEADER_BYTES;
        if (ahead == 0) {
            for (Slot due = slot; due != null; due = takeEarly(peer)) {
                due.next = null;
                if (firstReady == null || lastReady == null) {
                    firstReady = due;
                } else {
                    lastReady.next = due;
                }
                lastReady = due;
                if (due.length > Packet.HEADER_BYTES) {
                    peer.receiveSequence++;
                    peer.hasFrames = true;
                }
            }
        } else {
            keepEarly(peer, slot, ahead);
        }
    }

    /** Receives are matched in order, so the packets before this one have their slots, unless they are lost. */
    private void keepEarly(Peer peer, Slot slot, int ahead) {
        if (peer.early == null) {
            peer.early = new Slot[REORDER_SPAN];
        }
        int index = (peer.receiveSequence + ahead) & (REORDER_SPAN - 1);
        if (ahead < REORDER_SPAN && peer.early[index] == null) {
            peer.early[index] = slot;
            keptEarly++;
        } else {
            drop(slot);
        }
    }

    private @Nullable Slot takeEarly(Peer peer) {
        if (peer.early == null) {
            return null;
        }
        int index = peer.receiveSequence & (REORDER_SPAN - 1);
        Slot slot = peer.early[index];
        peer.early[index] = null;
        if (slot != null) {
            keptEarly--;
        } else if (isEmpty(peer.early)) {
            peer.early = null;
        }
        return slot;
    }

    private static boolean isEmpty(@Nullable Slot[] slots) {
        for (Slot slot : slots) {
            if (slot != null) {
                return false;
            }
        }
        return true;
    }

    private void drop(Slot slot) {
        packetsDropped++;
        recycle(slot);
    }

    /** The buffer of one incoming packet. */
    final class Slot extends Operation {
        private final Packet packet;
        private long length;
        private int nextFrame;
        private @Nullable Slot next;

        private Slot(MemorySegment buffer) {
            super(buffer);
            packet = new Packet(buffer, wire.usesLibrary());
        }

        @Override
        void onComplete(long length) {
            this.length = length;
            admit(this);
        }

        /** A stranger's overlong packet, or a connection that broke. Neither says whose it was. */
        @Override
        void onError(int error) {
            drop(this);
        }
    }
}
