package io.jmpi.fabric;

import io.jmpi.ErrorClass;
import io.jmpi.MpiException;
import io.jmpi.core.memory.Payload;
import io.jmpi.core.memory.Region;
import io.jmpi.core.transport.FrameSink;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Keeps receives posted, checks what arrives, puts it in order, and hands its frames to the sink. */
final class Inbox {
    static final int SLOTS = 2 * Packet.WINDOW;

    /** More than the sequence numbers that can be open at once: a window of data and a goodbye. */
    private static final int REORDER_SPAN = 2 * Packet.WINDOW;

    private static final int FRAMES_PER_POLL = 256;

    private final Wire wire;
    private final Clock clock;
    private final Peers peers;
    private final Outbox outbox;
    private final long jobKey;
    private final ArrayDeque<Slot> arrived = new ArrayDeque<>(SLOTS);
    private final ArrayDeque<Slot> ready = new ArrayDeque<>(SLOTS);
    private final ArrayDeque<Slot> unposted = new ArrayDeque<>(SLOTS);
    private int keptEarly;
    private long packetsDropped;

    Inbox(Wire wire, Clock clock, Peers peers, Outbox outbox, long jobKey) {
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
            unposted.addLast(slot);
        }
        postReceives();
    }

    /** Called before the queue is read, not as each packet is consumed: by then the answer to it is on its way. */
    void postReceives() {
        while (!unposted.isEmpty()) {
            Slot slot = unposted.getFirst();
            long result = wire.receive(slot);
            if (result == Wire.AGAIN) {
                return;
            } else if (result < 0) {
                throw new MpiException(ErrorClass.OTHER, wire.describe(result, "fi_trecv"));
            }
            unposted.removeFirst();
        }
    }

    boolean hasPackets() {
        return !ready.isEmpty() || !arrived.isEmpty();
    }

    /** Whether every slot holds a packet that waits for an earlier one, which therefore has no slot to arrive in. */
    boolean isClogged() {
        return keptEarly == SLOTS;
    }

    long packetsDropped() {
        return packetsDropped;
    }

    /** Returns the number of frames and goodbyes delivered. */
    int deliver(FrameSink sink) {
        while (!arrived.isEmpty()) {
            admit(arrived.removeFirst());
        }
        int delivered = 0;
        boolean wanted = true;
        while (wanted && delivered < FRAMES_PER_POLL && !ready.isEmpty()) {
            Slot slot = ready.getFirst();
            Peer peer = Objects.requireNonNull(slot.peer);
            ByteBuffer packet = slot.packet;
            int frame = slot.nextFrame;
            delivered++;
            if (frame == slot.length) {
                onGoodbye(peer, Packet.type(packet) == Packet.GOODBYE);
                unposted.addLast(ready.removeFirst());
                continue;
            }
            // Move on first, in case the sink throws. The buffer stays as it is until the next poll posts it.
            int bytes = Packet.payloadBytes(packet, frame);
            slot.nextFrame += Packet.frameBytes(bytes);
            if (slot.nextFrame == slot.length) {
                unposted.addLast(ready.removeFirst());
                peer.consumed++;
                if (peer.isDueCredit()) {
                    outbox.post(peer);
                }
            }
            wanted = sink.onFrame(
                    peer.rank,
                    Packet.kind(packet, frame),
                    Packet.first(packet, frame),
                    Packet.second(packet, frame),
                    slot.payload,
                    (long) frame + Packet.FRAME_BYTES,
                    bytes);
        }
        return delivered;
    }

    private void onGoodbye(Peer peer, boolean wantsAnswer) {
        if (peer.left && wantsAnswer) {
            peer.goodbyeSent = false; // it asks again, so the answer may be lost
        }
        peer.left = true;
        peer.leftAt = clock.nanos();
        peer.goodbyeDue = true;
        outbox.post(peer);
    }

    private void admit(Slot slot) {
        ByteBuffer packet = slot.packet;
        if (!Packet.isValid(packet, slot.length, jobKey, peers.size())) {
            drop(slot);
            return;
        }
        Peer peer = peers.get(Packet.source(packet));
        peer.heardFrom = true;
        int consumed = Packet.consumedSince(packet, peer.acknowledged);
        if (consumed <= peer.sendSequence - peer.acknowledged) {
            peer.acknowledged += consumed;
        }
        int ahead = Packet.aheadOf(packet, peer.receiveSequence);
        if (ahead > 0 && ahead < REORDER_SPAN) {
            peer.promised = peer.receiveSequence + Math.max(ahead, peer.promised - peer.receiveSequence);
        }
        if (Packet.type(packet) == Packet.CREDIT) {
            unposted.addLast(slot);
            return;
        }
        slot.peer = peer;
        slot.nextFrame = Packet.HEADER_BYTES;
        if (ahead == 0) {
            for (Slot next = slot; next != null; next = takeEarly(peer)) {
                ready.addLast(next);
                if (next.length > Packet.HEADER_BYTES) {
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
        keptEarly -= slot == null ? 0 : 1;
        return slot;
    }

    private void drop(Slot slot) {
        packetsDropped++;
        unposted.addLast(slot);
    }

    /** The buffer of one incoming packet. */
    final class Slot extends Operation {
        private final Payload payload;
        private final ByteBuffer packet;
        private long length;
        private int nextFrame;
        private @Nullable Peer peer;

        private Slot(MemorySegment buffer) {
            super(buffer);
            payload = new Region(buffer);
            packet = Packet.view(buffer);
        }

        @Override
        void onComplete(long length) {
            this.length = length;
            arrived.addLast(this);
        }

        /** A stranger's overlong packet, or a connection that broke. Neither says whose it was. */
        @Override
        void onError(int error) {
            drop(this);
        }
    }
}
