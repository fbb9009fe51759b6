package io.jmpi.fabric;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import org.jspecify.annotations.Nullable;

/**
 * The stream to one peer, from the first byte that the peer has not acknowledged. A new connection goes on from any point of it.
 * The credit of packets bounds its length.
 */
final class TcpBacklog {
    // Positions in the stream, each at least the one before.
    long acknowledged;
    long written;
    long appended;

    private final Pool pool;
    private @Nullable Chunk first;
    private @Nullable Chunk last;

    TcpBacklog(Pool pool) {
        this.pool = pool;
    }

    /** Adds a packet under the header that {@link TcpReader} describes. */
    void append(ByteBuffer packet, int bytes, long received) {
        int length = TcpReader.HEADER_BYTES + bytes;
        Chunk chunk = last;
        if (chunk == null || chunk.length + length > pool.chunkBytes) {
            chunk = pool.take(appended);
            if (last == null) {
                first = chunk;
            } else {
                last.next = chunk;
            }
            last = chunk;
        }
        chunk.bytes
                .clear()
                .putLong(chunk.length, received << Integer.SIZE | bytes)
                .put(chunk.length + TcpReader.HEADER_BYTES, packet, 0, bytes);
        chunk.length += length;
        appended += length;
    }

    /** Writes what the socket takes. */
    void writeTo(SocketChannel channel) throws IOException {
        for (Chunk chunk = first; chunk != null && written >= chunk.start; chunk = chunk.next) {
            if (written < chunk.start + chunk.length) {
                written += channel.write(chunk.bytes.limit(chunk.length).position((int) (written - chunk.start)));
            }
        }
    }

    /** Takes the low half of the peer's count from a packet. One that was sent again has an old count. */
    void acknowledge(int lowBits) throws ProtocolException {
        int more = lowBits - (int) acknowledged;
        if (more > written - acknowledged) {
            throw new ProtocolException();
        }
        if (more > 0) {
            dropBefore(acknowledged + more);
        }
    }

    /** For a new connection: what follows the peer's count is written again. */
    void rewindTo(long received) throws ProtocolException {
        if (received < acknowledged || received > written) {
            throw new ProtocolException();
        }
        written = received;
        dropBefore(received);
    }

    void clear() {
        written = appended;
        dropBefore(appended);
    }

    private void dropBefore(long position) {
        acknowledged = position;
        for (Chunk chunk = first; chunk != null && chunk.start + chunk.length <= position; chunk = first) {
            first = chunk.next;
            pool.giveBack(chunk);
        }
        if (first == null) {
            last = null;
        }
    }

    /** The free chunks of all peers: a stack, so that those in use stay in the cache. They last as long as the arena. */
    static final class Pool {
        private final Arena arena;
        private final int chunkBytes;
        private @Nullable Chunk top;

        Pool(Arena arena, int packetBytes) {
            this.arena = arena;
            chunkBytes = TcpReader.HEADER_BYTES + packetBytes;
        }

        private Chunk take(long start) {
            Chunk chunk = top != null ? top : new Chunk(TcpWire.viewOf(arena.allocate(chunkBytes)));
            top = chunk.next;
            chunk.next = null;
            chunk.start = start;
            chunk.length = 0;
            return chunk;
        }

        private void giveBack(Chunk chunk) {
            chunk.next = top;
            top = chunk;
        }
    }

    /** Whole packets. */
    private static final class Chunk {
        final ByteBuffer bytes;
        long start;
        int length;

        @Nullable
        Chunk next;

        Chunk(ByteBuffer bytes) {
            this.bytes = bytes;
        }
    }
}
