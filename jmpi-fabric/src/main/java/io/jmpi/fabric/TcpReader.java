package io.jmpi.fabric;

import java.io.EOFException;
import java.io.IOException;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import org.jspecify.annotations.Nullable;

/**
 * Cuts the stream from one peer into packets. Each follows a word that has its length in the low half, and in the high half the low
 * bits of how much of the opposite stream its sender had received.
 *
 * <p>Short packets come many to a read, through a staging buffer. The rest of a long one is read straight into place.
 */
final class TcpReader {
    static final int HEADER_BYTES = Long.BYTES;

    /** A message of 16 KiB still takes one read. */
    static final int STAGING_BYTES = (16 << 10) + 128;

    /** The bytes of the whole packets that were handed on. */
    long received;

    private final TcpWire wire;
    private final TcpBacklog opposite;
    private final ByteBuffer staged;

    /** The packet that is incomplete, and the staging buffer, which is empty meanwhile. */
    private final ByteBuffer[] restAndStaged;

    private @Nullable Operation filling;

    TcpReader(TcpWire wire, TcpBacklog opposite, ByteBuffer staged) {
        this.wire = wire;
        this.opposite = opposite;
        this.staged = staged;
        restAndStaged = new ByteBuffer[] {staged, staged};
    }

    /** Whether a packet has been read that waits for a posted receive, and so raises no event. */
    boolean isStarved() {
        return staged.position() >= HEADER_BYTES;
    }

    /** Returns whether it got anywhere. It completes one long packet at most, which is then still in the cache. */
    boolean readFrom(SocketChannel channel) throws IOException {
        if (filling != null) {
            return readRest(channel, filling);
        }
        if (!isStarved() && !hasMore(channel.read(staged))) {
            return false;
        }
        long before = received;
        boolean moved = takeStaged();
        if (filling != null && received == before) {
            readRest(channel, filling);
        }
        return moved;
    }

    private boolean readRest(SocketChannel channel, Operation operation) throws IOException {
        ByteBuffer rest = restAndStaged[0];
        // After a long packet comes another as a rule, which then need not be staged.
        staged.limit(rest.limit() > STAGING_BYTES ? HEADER_BYTES : STAGING_BYTES);
        boolean moved = hasMore(channel.read(restAndStaged));
        staged.limit(STAGING_BYTES);
        if (!rest.hasRemaining()) {
            filling = null;
            complete(operation, rest.limit());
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
        while (end - at >= HEADER_BYTES && wire.hasReceives()) {
            long header = staged.getLong(at);
            int length = (int) header;
            if (length < Packet.HEADER_BYTES || length > wire.packetBytes()) {
                throw new ProtocolException();
            }
            opposite.acknowledge((int) (header >>> Integer.SIZE));
            at += HEADER_BYTES;
            Operation operation = wire.takeReceive();
            int here = Math.min(length, end - at);
            ByteBuffer packet = wire.bufferOf(operation).clear().put(0, staged, at, here);
            at += here;
            if (here == length) {
                complete(operation, length);
            } else {
                filling = operation;
                restAndStaged[0] = packet.limit(length).position(here);
            }
        }
        if (at == end) {
            staged.clear();
        } else {
            staged.flip().position(at).compact();
        }
        return at > 0;
    }

    private void complete(Operation operation, int length) {
        received += HEADER_BYTES + length;
        operation.onComplete(length);
    }

    /** The connection has gone. The next one brings again whatever was not handed on. */
    void dropPartial() {
        staged.clear();
        if (filling != null) {
            wire.receive(filling);
            filling = null;
        }
    }
}
