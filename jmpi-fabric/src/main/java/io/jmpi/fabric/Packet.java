package io.jmpi.fabric;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_SHORT_UNALIGNED;

import java.lang.foreign.MemorySegment;

/**
 * The layout of one libfabric message, in the host's byte order: a header, then frames at multiples of 8.
 *
 * <pre>
 * header  0 job key (8)   8 source (4)   12 sequence (2)   14 credits (1)   15 type (1)
 * frame   0 first (8)     8 second (8)   16 kind (4)       20 bytes (4)     24 payload
 * </pre>
 */
final class Packet {
    /** Carries frames. It has a sequence number, and costs a credit. */
    static final int DATA = 1;

    /** Only returns credits. It has no sequence number. */
    static final int CREDIT = 2;

    /** The last packet to a peer. It has a sequence number, and is answered by the peer's own. */
    static final int GOODBYE = 3;

    /** How many data packets may be on their way to one peer. Native tcp stalls past 64 unexpected ones. */
    static final int WINDOW = 32;

    static final int HEADER_BYTES = 16;
    static final int FRAME_BYTES = 24;

    /** The longest packet through sockets: 64 KiB of payload, and a cache line for the headers. */
    static final int TCP_BYTES = (64 << 10) + 64;

    /** The longest packet through a device: what rxm sends in one piece. */
    static final int DEVICE_BYTES = 16 << 10;

    private Packet() {}

    static void writeHeader(MemorySegment packet, long jobKey, int source, int sequence, int credits, int type) {
        packet.set(JAVA_LONG_UNALIGNED, 0, jobKey);
        packet.set(JAVA_INT_UNALIGNED, 8, source);
        packet.set(JAVA_SHORT_UNALIGNED, 12, (short) sequence);
        packet.set(JAVA_BYTE, 14, (byte) credits);
        packet.set(JAVA_BYTE, 15, (byte) type);
    }

    static int source(MemorySegment packet) {
        return packet.get(JAVA_INT_UNALIGNED, 8);
    }

    /** How far the packet's sequence number lies past the given one. */
    static int aheadOf(MemorySegment packet, int sequence) {
        return (packet.get(JAVA_SHORT_UNALIGNED, 12) - sequence) & 0xFFFF;
    }

    static int credits(MemorySegment packet) {
        return packet.get(JAVA_BYTE, 14) & 0xFF;
    }

    static int type(MemorySegment packet) {
        return packet.get(JAVA_BYTE, 15);
    }

    static void writeFrame(MemorySegment packet, int frame, int kind, long first, long second, int bytes) {
        packet.set(JAVA_LONG_UNALIGNED, frame, first);
        packet.set(JAVA_LONG_UNALIGNED, frame + 8L, second);
        packet.set(JAVA_INT_UNALIGNED, frame + 16L, kind);
        packet.set(JAVA_INT_UNALIGNED, frame + 20L, bytes);
    }

    static long first(MemorySegment packet, int frame) {
        return packet.get(JAVA_LONG_UNALIGNED, frame);
    }

    static long second(MemorySegment packet, int frame) {
        return packet.get(JAVA_LONG_UNALIGNED, frame + 8L);
    }

    static int kind(MemorySegment packet, int frame) {
        return packet.get(JAVA_INT_UNALIGNED, frame + 16L);
    }

    static int payloadBytes(MemorySegment packet, int frame) {
        return packet.get(JAVA_INT_UNALIGNED, frame + 20L);
    }

    /** The room that a frame takes. */
    static int frameBytes(int payloadBytes) {
        return FRAME_BYTES + ((payloadBytes + 7) & ~7);
    }

    /** Whether the bytes are a whole packet of this job. No other method may be given bytes that are not. */
    static boolean isValid(MemorySegment packet, long length, long jobKey, int ranks) {
        if (length < HEADER_BYTES || length > packet.byteSize() || packet.get(JAVA_LONG_UNALIGNED, 0) != jobKey) {
            return false;
        }
        if (source(packet) < 0 || source(packet) >= ranks || credits(packet) > WINDOW) {
            return false;
        }
        int type = type(packet);
        if (type != DATA) {
            return (type == CREDIT || type == GOODBYE) && length == HEADER_BYTES;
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
