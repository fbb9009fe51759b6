package io.jmpi.fabric;

import io.jmpi.fabric.join.Sockets;
import java.io.EOFException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ProtocolException;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import org.jspecify.annotations.Nullable;

/** The two streams between this rank and one peer. They outlast any one connection, and whoever has something to send dials. */
final class TcpLink {
    /** Errors for {@link Wire#describe}. They are Linux's {@code -ECONNRESET}, {@code -ECONNREFUSED}, {@code -EPROTO} and {@code -ECANCELED}. */
    static final int PEER_ENDED = -104;

    static final int NEVER_REACHED = -111;

    static final int MALFORMED = -71;
    static final int GIVEN_UP = -125;

    final int rank;
    final TcpBacklog backlog;
    final TcpTransfers transfers = new TcpTransfers();

    /** Known before anything is sent. */
    @Nullable
    TcpAddress address;

    /** The other end of the latest connection. */
    @Nullable
    InetAddress reached;

    /** How many it has had. */
    int connections;

    /** Zero, or the error that has ended it for good. */
    int failure;

    /** Whether the wire has it on the list of those that need polls. */
    boolean listed;

    private final TcpWire wire;
    private @Nullable SocketChannel channel;
    private @Nullable TcpReader reader;
    private @Nullable TcpDialler dialler;
    private boolean writeFailed;

    // An end closes its half of a connection once it has the other's goodbye, and so acknowledges that.
    private boolean ending;
    private boolean halfClosed;
    private boolean closedByPeer;

    TcpLink(TcpWire wire, int rank, TcpBacklog backlog) {
        this.wire = wire;
        this.rank = rank;
        this.backlog = backlog;
    }

    /** Returns zero or an error, as {@link Wire#inject} does. Until the first connection it takes nothing. */
    long send(int kind, ByteBuffer content, int bytes) {
        if (failure != 0) {
            return failure;
        } else if (ending) {
            return 0;
        }
        if (connections > 0) {
            backlog.append(kind, content, bytes, received());
            write();
        }
        if (channel == null) {
            dial();
        }
        if (needsPolling()) {
            wire.attendTo(this);
        }
        return connections > 0 ? 0 : Wire.AGAIN;
    }

    /** Nothing more is sent. */
    void endStream() {
        ending = true;
        write();
    }

    /** Whether the peer needs nothing more of the stream. */
    boolean hasEnded() {
        return closedByPeer || failure != 0;
    }

    long received() {
        return reader == null ? 0 : reader.received();
    }

    boolean isProving() {
        return dialler != null && dialler.isProving();
    }

    boolean isStarved() {
        return reader != null && reader.isStarved();
    }

    /** Whether it has work that no arrival announces. */
    boolean needsPolling() {
        return dialler != null
                || (channel != null && (backlog.written < backlog.appended || transfers.owesPieces()))
                || isStarved();
    }

    /** Whether it has a connection, or is making one. */
    boolean isActive() {
        return channel != null || dialler != null;
    }

    /** Does that work, but dials only if {@code mayDial}. Returns whether it got anywhere. */
    boolean advance(boolean mayDial, long now) {
        TcpDialler current = dialler;
        if (current == null) {
            long before = backlog.written;
            if (channel != null && transfers.isPieceDue(backlog)) {
                transfers.appendPiece(backlog, received());
            }
            write();
            return (isStarved() && read()) || backlog.written != before;
        }
        boolean connected = mayDial && current.advance(now);
        if (!connected && current.findsNobody()) {
            fail(connections > 0 ? PEER_ENDED : NEVER_REACHED);
        }
        return connected;
    }

    private void write() {
        if (channel != null && !writeFailed) {
            try {
                backlog.writeTo(channel);
                if (ending && !halfClosed && backlog.written == backlog.appended) {
                    halfClosed = true;
                    channel.shutdownOutput();
                }
            } catch (IOException e) {
                writeFailed = true; // a read finds the break, after what has arrived, which may be the peer's goodbye
            }
        }
    }

    /** Returns whether it got anywhere. */
    boolean read() {
        if (channel == null || reader == null) {
            return false;
        }
        try {
            boolean moved = reader.readFrom(channel);
            if (reader.isStarved()) {
                wire.attendTo(this);
            }
            return moved;
        } catch (ProtocolException e) {
            fail(MALFORMED);
        } catch (IOException e) {
            // An orderly end is a finished peer's as a rule. If not, the next sign of life dials.
            boolean orderly = e instanceof EOFException && !writeFailed;
            closedByPeer = orderly && backlog.written == backlog.appended;
            disconnect();
            if ((orderly ? backlog.written : backlog.acknowledged) < backlog.appended || !transfers.isIdle()) {
                dial();
            }
        }
        return true;
    }

    /** Frees the receive that a packet holds which has stopped halfway. The next connection brings it again. */
    void resetIfStuck() {
        if (channel != null && reader != null && reader.isStuckAmidPacket()) {
            try {
                channel.setOption(StandardSocketOptions.SO_LINGER, 0); // an orderly end would acknowledge a goodbye
            } catch (IOException _) {
                // It is broken already.
            }
            disconnect();
            dial();
        }
    }

    private void dial() {
        if (dialler == null && address != null && failure == 0) {
            dialler = new TcpDialler(wire, this, address, wire.clock.nanos());
            wire.attendTo(this);
        }
    }

    /** Takes over a proved connection, or closes it. The link has none. */
    void adopt(SocketChannel proved, long receivedByPeer) {
        try {

            InetAddress host = ((InetSocketAddress) proved.getRemoteAddress()).getAddress();
            backlog.rewindTo(receivedByPeer);
            wire.onConnected(this, proved);
            reached = host;
        } catch (IOException e) {
            Sockets.discard(proved);
            if (e instanceof ProtocolException) {
                fail(MALFORMED);
            } else {
                hangUp();
                dial();
            }
            return;
        }
        hangUp();
        reader = reader != null ? reader : wire.newReader(this);
        channel = proved;
        connections++;
        halfClosed = false;
        closedByPeer = false;
        wire.attendTo(this);
    }

    /** From now on, {@link #received} stays as it is until the next connection. */
    void disconnect() {
        if (channel != null && reader != null) {
            wire.onDisconnected(this, channel);
            reader.dropPartial();
            channel = null;
            writeFailed = false;
        }
    }

    /** Stops dialling, until there is more to send. */
    void hangUp() {
        if (dialler != null) {
            dialler.close();
            dialler = null;
        }
    }

    /** Afterwards it touches no memory of the program's. */
    void fail(int error) {
        failure = failure != 0 ? failure : error;
        close();
        backlog.clear();
        transfers.fail(failure);
    }

    /** Ends it for good, and gives its buffers back. */
    void release() {
        fail(GIVEN_UP);
        if (reader != null) {
            reader.returnBuffers();
            reader = null;
        }
    }

    void close() {
        hangUp();
        disconnect();
    }
}
