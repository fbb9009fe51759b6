package io.jmpi.fabric;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * The layout of one libfabric message, in the host's byte order: a header, then frames at multiples of 8.
 *
 * <pre>
 * header  0 job key (8)   8 source (4)   12 sequence (2)   14 consumed (1)  15 type (1)
 * frame   0 first (8)     8 second (8)   16 kind (4)       20 bytes (4)     24 payload
 * </pre>
 *
 * <p>The sequence number counts the data packets sent before this one, and "consumed" those that its source has taken
 * from its destination. Both are running totals, so any later packet shows that data was lost, and returns the credit
 * that a lost one carried.
 */
final class Packet {
    /** Carries frames, and costs a credit. The other types are a bare header, and may be repeated. */
    static final int DATA = 1;

    /** Returns credit, and is a sign of life. */
    static final int CREDIT = 2;

    /** No more data follows, and none is taken. It is repeated until the peer's goodbye or farewell arrives. */
    static final int GOODBYE = 3;

    /** A goodbye to a peer whose own has arrived. It is not answered. */
    static final int FAREWELL = 4;

    /** How many data packets may be on their way to one peer. Native tcp stalls past 64 unexpected ones. */
    static final int WINDOW = 32;

    static final int HEADER_BYTES = 16;
    static final int FRAME_BYTES = 24;

    /** The longest packet through sockets: 64 KiB of payload, and a cache line for the headers. */
    static final int TCP_BYTES = (64 << 10) + 64;

    /** The longest packet through a device: what rxm sends in one piece. */
    static final int DEVICE_BYTES = 16 << 10;

    private Packet() {}

    /** A buffer's accessors are as fast as a segment's once compiled, faster until then, and far less work to compile. */
    static ByteBuffer view(MemorySegment memory) {
        return memory.asByteBuffer().order(ByteOrder.nativeOrder());
    }

    static void writeHeader(ByteBuffer packet, long jobKey, int source, int sequence, int consumed, int type) {
        packet.putLong(0, jobKey);
        packet.putInt(8, source);
        packet.putShort(12, (short) sequence);
        packet.put(14, (byte) consumed);
        packet.put(15, (byte) type);
    }

    static int source(ByteBuffer packet) {
        return packet.getInt(8);
    }

    /** How far the packet's sequence number lies past the given one. */
    static int aheadOf(ByteBuffer packet, int sequence) {
        return (packet.getShort(12) - sequence) & 0xFFFF;
    }

    /** How many more packets the source has consumed than the given count. Above a window if the news is stale. */
    static int consumedSince(ByteBuffer packet, int count) {
        return (packet.get(14) - count) & 0xFF;
    }

    static int type(ByteBuffer packet) {
        return packet.get(15);
    }

    static void writeFrame(ByteBuffer packet, int frame, int kind, long first, long second, int bytes) {
        packet.putLong(frame, first);
        packet.putLong(frame + 8, second);
        packet.putInt(frame + 16, kind);
        packet.putInt(frame + 20, bytes);
    }

    static long first(ByteBuffer packet, int frame) {
        return packet.getLong(frame);
    }

    static long second(ByteBuffer packet, int frame) {
        return packet.getLong(frame + 8);
    }

    static int kind(ByteBuffer packet, int frame) {
        return packet.getInt(frame + 16);
    }

    static int payloadBytes(ByteBuffer packet, int frame) {
        return packet.getInt(frame + 20);
    }

    /** The room that a frame takes. */
    static int frameBytes(int payloadBytes) {
        return FRAME_BYTES + ((payloadBytes + 7) & ~7);
    }

    /** Whether the bytes are a whole packet of this job. No other method may be given bytes that are not. */
    static boolean isValid(ByteBuffer packet, long length, long jobKey, int ranks) {
        if (length < HEADER_BYTES || length > packet.capacity() || packet.getLong(0) != jobKey) {
            return false;
        }
        if (source(packet) < 0 || source(packet) >= ranks) {
            return false;
        }
        int type = type(packet);
        if (type != DATA) {
            return type >= CREDIT && type <= FAREWELL && length == HEADER_BYTES;
        }
        int frame = HEADER_BYTES;
        do {
            if (length - frame < FRAME_BYTES) {
                return false;
            }
            int kind = kind(packet, frame);
            int bytes = payloadBytes(packet, frame);
            if (kind < 1 || kind > 0xFFFF || bytes < 0 || bytes > length) {
                return false;
            }
            frame += frameBytes(bytes);
        } while (frame < length);
        return frame == length;
    }
}
