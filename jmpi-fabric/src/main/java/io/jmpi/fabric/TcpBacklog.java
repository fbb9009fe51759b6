package io.jmpi.fabric;

import java.io.IOException;
import java.lang.foreign.SegmentAllocator;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import org.jspecify.annotations.Nullable;

/**
 * The stream to one peer, from the first byte that the peer has not acknowledged. A new connection goes on from any point of it.
 * The credit of packets bounds its memory, and the reads that may be open keep its length below 2 GiB.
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

    /** Copies a packet or a request. */
    void append(int kind, ByteBuffer content, int bytes, long received) {
        int length = TcpRecords.HEADER_BYTES + bytes;
        Chunk chunk = last;
        if (chunk == null || chunk.piece != null || chunk.length + length > chunk.capacity) {
            // They grow while a stream is busy, so that a write takes many records.
            chunk = add(pool.take(chunk == null ? length : Math.max(length, chunk.capacity + 1)));
        }
        chunk.bytes
                .clear()
                .putLong(chunk.length, TcpRecords.header(kind, bytes, received))
                .put(chunk.length + TcpRecords.HEADER_BYTES, content, 0, bytes);
        chunk.length += length;
        appended += length;
    }

    /** Refers to a piece, which must stay as it is until it is acknowledged or the backlog is cleared. */
    void appendPiece(ByteBuffer piece, long received) {
        Chunk chunk = add(pool.take(TcpRecords.HEADER_BYTES));
        chunk.bytes
                .limit(TcpRecords.HEADER_BYTES)
                .putLong(0, TcpRecords.header(TcpRecords.PIECE, piece.capacity(), received));
        chunk.piece = new ByteBuffer[] {chunk.bytes, piece};
        chunk.length = TcpRecords.HEADER_BYTES + piece.capacity();
        appended += chunk.length;
    }

    private Chunk add(Chunk chunk) {
        chunk.start = appended;
        if (last == null) {
            first = chunk;
        } else {
            last.next = chunk;
        }
        last = chunk;
        return chunk;
    }

    /** Writes what the socket takes. */
    void writeTo(SocketChannel channel) throws IOException {
        for (Chunk chunk = first; chunk != null && written >= chunk.start; chunk = chunk.next) {
            if (written < chunk.start + chunk.length) {
                written += chunk.writeTo(channel, (int) (written - chunk.start));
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

    /**
     * The free chunks of all peers: a stack for each size, so that those in use stay in the cache. They last as long as the wire. Each size is
     * four times the one before, so that a peer that has had one short message holds little.
     */
    static final class Pool {
        private static final int SMALLEST_SHIFT = 7;

        private final SegmentAllocator memory;
        private final int largestBytes;
        private final @Nullable Chunk[] free;

        Pool(SegmentAllocator memory, int packetBytes) {
            this.memory = memory;
            largestBytes = TcpRecords.HEADER_BYTES + packetBytes;
            free = new Chunk[sizeFor(largestBytes) + 1];
        }

        private static int sizeFor(int bytes) {
            return (Integer.SIZE + 1 - Integer.numberOfLeadingZeros((bytes - 1) >> SMALLEST_SHIFT)) >> 1;
        }

        /** With room for that much, or else the largest. */
        private Chunk take(int bytes) {
            int size = sizeFor(bytes < largestBytes ? bytes : largestBytes);
            Chunk chunk = free[size];
            if (chunk == null) {
                int capacity = Math.min(largestBytes, 1 << (SMALLEST_SHIFT + 2 * size));
                return new Chunk(TcpWire.viewOf(memory.allocate(capacity)), size);
            }
            free[size] = chunk.next;
            chunk.next = null;
            return chunk;
        }

        private void giveBack(Chunk chunk) {
            chunk.next = free[chunk.size];
            free[chunk.size] = chunk;
            chunk.piece = null;
            chunk.length = 0;
        }
    }

    /** Whole records, or the header of one piece. */
    private static final class Chunk {
        final ByteBuffer bytes;
        final int capacity;

        /** Its place in the pool. */
        final int size;

        long start;
        int length;

        @Nullable
        Chunk next;

        /** The header, and the program's memory. */
        ByteBuffer @Nullable [] piece;

        Chunk(ByteBuffer bytes, int size) {
            this.bytes = bytes;
            this.size = size;
            capacity = bytes.capacity();
        }

        long writeTo(SocketChannel channel, int from) throws IOException {
            if (piece == null) {
                return channel.write(bytes.limit(length).position(from));
            }
            bytes.position(Math.min(from, TcpRecords.HEADER_BYTES));
            piece[1].position(Math.max(0, from - TcpRecords.HEADER_BYTES));
            return channel.write(piece);
        }
    }
}
