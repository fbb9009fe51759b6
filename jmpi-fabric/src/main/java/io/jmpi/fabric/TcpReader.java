package io.jmpi.fabric;

import static io.jmpi.fabric.TcpRecords.HEADER_BYTES;

import java.io.EOFException;
import java.io.IOException;
import java.lang.foreign.SegmentAllocator;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import org.jspecify.annotations.Nullable;

/**
 * Cuts the stream from one peer into {@link TcpRecords}. Short ones come many to a read, through a staging buffer. The rest of a long
 * one is read straight into place.
 */
final class TcpReader {
    /** A message of 16 KiB still takes one read. */
    static final int STAGING_BYTES = (16 << 10) + 128;

    /** The bytes of the whole records that were handed on. */
    private long received;

    private final TcpWire wire;
    private final TcpLink link;
    private final boolean stampsSource;

    /** Whether it keeps its buffers between reads. Otherwise it has them only while they hold something. */
    private final boolean keepsBuffers;

    private Buffers buffers = Buffers.NONE;
    private ByteBuffer staged = buffers.staged;
    private ByteBuffer request = buffers.request;

    /** The place of the record that is incomplete, and the staging buffer, which is empty meanwhile. */
    private final ByteBuffer[] restAndStaged;

    private boolean filling;

    // The latest record: its kind, and if it is a packet that is not yet handed on, its receive.
    private int kind;
    private @Nullable Operation receive;

    /** How far the stream had come at the last {@link #isStuckAmidPacket}. */
    private long lastSeen = -1;

    /** A reader's native memory, which the next one reuses. */
    record Buffers(ByteBuffer staged, ByteBuffer request) {
        static final Buffers NONE = new Buffers(ByteBuffer.allocate(0), ByteBuffer.allocate(0));

        Buffers(SegmentAllocator memory) {
            this(
                    TcpWire.viewOf(memory.allocate(STAGING_BYTES)),
                    TcpWire.viewOf(memory.allocate(TcpRecords.REQUEST_BYTES)));
        }
    }

    TcpReader(TcpWire wire, TcpLink link, boolean keepsBuffers) {
        this.wire = wire;
        this.link = link;
        this.keepsBuffers = keepsBuffers;
        stampsSource = wire.circle.hasOwnNumbers();
        restAndStaged = new ByteBuffer[] {staged, staged};
    }

    /** Where a new connection must go on. A piece counts as far as it has come, since it may take longer than a connection lasts. */
    long received() {
        return received + (isAmidPiece() ? HEADER_BYTES + restAndStaged[0].position() : 0);
    }

    /** What they hold is dropped. */
    void returnBuffers() {
        if (hasBuffers()) {
            wire.reuse(buffers);
            use(Buffers.NONE);
        }
    }

    private boolean hasBuffers() {
        return staged.capacity() > 0;
    }

    private void use(Buffers next) {
        buffers = next;
        staged = next.staged.clear();
        request = next.request;
        restAndStaged[1] = staged;
    }

    /** Whether it holds a receive for a packet of which nothing more has come since the last call. */
    boolean isStuckAmidPacket() {
        long before = lastSeen;
        lastSeen = receive == null ? -1 : received + restAndStaged[0].position();
        return receive != null && lastSeen == before;
    }

    private boolean isAmidPiece() {
        return filling && kind == TcpRecords.PIECE;
    }

    /** Whether a packet has been read that waits for a posted receive, and so raises no event. */
    boolean isStarved() {
        return staged.position() >= HEADER_BYTES;
    }

    /** Returns whether it got anywhere. It completes one long record at most, which is then still in the cache. */
    boolean readFrom(SocketChannel channel) throws IOException {
        if (!hasBuffers()) {
            if (!keepsBuffers && !wire.hasReceives()) {
                return false; // the bytes wait in the socket, so that many peers do not hold a buffer each
            }
            use(wire.lendReaderBuffers());
        }
        boolean moved = read(channel);
        if (!keepsBuffers && !filling && staged.position() == 0) {
            returnBuffers();
        }
        return moved;
    }

    private boolean read(SocketChannel channel) throws IOException {
        if (filling) {
            return readRest(channel);
        }
        if (!isStarved() && !hasMore(channel.read(staged))) {
            return false;
        }
        long before = received;
        boolean moved = takeStaged();
        if (filling && received == before) {
            readRest(channel);
        }
        return moved;
    }

    private boolean readRest(SocketChannel channel) throws IOException {
        ByteBuffer rest = restAndStaged[0];
        // After a long record comes another as a rule, which then need not be staged.
        staged.limit(rest.limit() > STAGING_BYTES ? HEADER_BYTES : STAGING_BYTES);
        boolean moved = hasMore(channel.read(restAndStaged));
        staged.limit(STAGING_BYTES);
        if (!rest.hasRemaining()) {
            filling = false;
            complete(rest.limit());
            takeStaged();
        }
        return moved;
    }

    private static boolean hasMore(long read) throws EOFException {
        if (read < 0) {
            throw new EOFException();
        }
        return read > 0;
    }

    private boolean takeStaged() throws ProtocolException {
        int at = 0;
        int end = staged.position();
        while (end - at >= HEADER_BYTES) {
            long header = staged.getLong(at);
            kind = TcpRecords.kindOf(header);
            if (kind == TcpRecords.PACKET && !wire.hasReceives()) {
                break;
            }
            link.backlog.acknowledge(TcpRecords.acknowledgementOf(header));
            at += HEADER_BYTES;
            int length = TcpRecords.lengthOf(header);
            int here = Math.min(length, end - at);
            ByteBuffer place = placeFor(length).clear().put(0, staged, at, here);
            at += here;
            if (here == length) {
                complete(length);
            } else {
                filling = true;
                restAndStaged[0] = place.limit(length).position(here);
            }
        }
        if (at == end) {
            staged.clear();
        } else {
            staged.flip().position(at).compact();
        }
        return at > 0;
    }

    private ByteBuffer placeFor(int length) throws ProtocolException {
        if (kind == TcpRecords.PACKET && length >= Packet.HEADER_BYTES && length <= wire.packetBytes()) {
            receive = wire.takeReceive();
            return wire.bufferOf(receive);
        } else if (kind == TcpRecords.REQUEST && length == TcpRecords.REQUEST_BYTES) {
            return request;
        } else if (kind == TcpRecords.PIECE) {
            return link.transfers.placeOfPiece(length);
        }
        throw new ProtocolException();
    }

    private void complete(int length) throws ProtocolException {
        received += HEADER_BYTES + length;
        Operation packet = receive;
        if (packet != null) {
            receive = null;
            if (stampsSource) {
                Packet.stampSource(wire.bufferOf(packet), link.rank);
            }
            packet.onComplete(length);
        } else if (kind == TcpRecords.PIECE) {
            link.transfers.onPiece(length);
        } else {
            link.transfers.onRequest(
                    wire.exposures.claim(request.getLong(0), link), request.getLong(8), request.getLong(16));
            wire.attendTo(link); // the next poll answers, so that this rank's own request can leave first
        }
    }

    /** The connection has gone. The next one brings again whatever follows {@link #received()}. */
    void dropPartial() {
        staged.clear();
        lastSeen = -1;
        filling = isAmidPiece();
        if (receive != null) {
            wire.receive(receive);
            receive = null;
        }
        returnBuffers();
    }
}
