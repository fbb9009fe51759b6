package io.jmpi.fabric;

import io.jmpi.core.memory.Payload;
import io.jmpi.core.memory.Region;
import io.jmpi.jni.ArrayAccess;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * The memory of one packet: a header, then frames at multiples of 8. Headers are words in the host's byte order, with
 * their fields from the low end on.
 *
 * <pre>
 * header  0 job key (8)   8 source (4)   12 sequence (2)   14 consumed (1)  15 type, pace (4 bits each)
 * frame   0 first (8)     8 second (8)   16 kind (4)       20 bytes (4)     24 payload
 * </pre>
 *
 * <p>The sequence number counts the data packets sent before this one, and "consumed" those that its source has taken
 * from its destination. Both are running totals, so any later packet shows that data was lost, and returns the credit
 * that a lost one carried. The pace is that of {@link Pulse}.
 */
final class Packet implements Payload {
    /** Carries frames, and costs a credit. The other types are a bare header, and may be repeated. */
    static final int DATA = 1;

    /** Returns credit, and is a sign of life. */
    static final int CREDIT = 2;

    /** No more data follows, and none is taken. It is repeated until the peer's goodbye or farewell arrives. */
    static final int GOODBYE = 3;

    /** A goodbye to a peer whose own has arrived. It is not answered. */
    static final int FAREWELL = 4;

    /** The kind of {@link Signals}: the first above those of the sink. */
    static final int OWN_KIND = 1 << 16;

    /** How many data packets may be on their way to one peer. Native tcp stalls past 64 unexpected ones. */
    static final int WINDOW = 32;

    static final int HEADER_BYTES = 16;
    static final int FRAME_BYTES = 24;

    /** The longest packet through sockets. With its headers it fits one segment of 64 KiB, so the kernel sends no tiny second one. */
    static final int TCP_BYTES = 65_024;

    /** The longest packet through a device: what rxm sends in one piece. */
    static final int DEVICE_BYTES = 16 << 10;

    /** The header and the first frame's, which are all that most packets have. */
    private static final int HEAD_BYTES = HEADER_BYTES + FRAME_BYTES;

    /** A payload of at most this size, and this far into a packet, is one of a burst. */
    private static final int BURST_BYTES = 256;

    // The header, after accept. The two totals are cut to their low bits.
    int source;
    int type;
    int pace;
    int sequence;
    int consumed;

    // The frame that was read last.
    long first;
    long second;
    int kind;
    int payloadBytes;

    /** A copy of the head, moved in one call: a buffer's accessors cost the interpreter and the compilers far more. */
    private final long[] head = new long[HEAD_BYTES / Long.BYTES];

    /** For later frames, which come in bursts. Once compiled, it is faster than a call. */
    private final ByteBuffer view;

    private final Region region;

    /** Copies in Java: a burst is soon compiled, and two calls would add a tenth to each of its messages. */
    private final Region regionForBursts;

    private final long address;
    private final int capacity;
    private final boolean library;

    Packet(MemorySegment memory, boolean library) {
        this.library = library;
        view = memory.asByteBuffer().order(ByteOrder.nativeOrder());
        region = new Region(memory, library);
        regionForBursts = new Region(memory);
        address = memory.address();
        capacity = view.capacity();
    }

    /** The room that a frame takes. */
    static int frameBytes(int payloadBytes) {
        return FRAME_BYTES + ((payloadBytes + 7) & ~7);
    }

    /** The copy of the payload may throw. */
    void writeFrame(int frame, int kind, long first, long second, Object base, long offset, int bytes) {
        long shape = (long) bytes << 32 | kind;
        if (frame == HEADER_BYTES) {
            head[2] = first;
            head[3] = second;
            head[4] = shape;
        } else {
            view.putLong(frame, first).putLong(frame + 8, second).putLong(frame + 16, shape);
        }
        if (bytes > 0) {
            (isInBurst(frame, bytes) ? regionForBursts : region)
                    .copyFrom(base, offset, (long) frame + FRAME_BYTES, bytes);
        }
    }

    /** Adds the header. Only now is the packet whole in its memory. */
    void seal(long jobKey, int source, int sequence, int consumed, int pace, int type) {
        head[0] = jobKey;
        head[1] = (long) (pace << 4 | type) << 56 | (consumed & 0xFFL) << 48 | (sequence & 0xFFFFL) << 32 | source;
        int bytes = type == DATA ? HEAD_BYTES : HEADER_BYTES;
        if (library) {
            ArrayAccess.read(head, ArrayAccess.LONG, 0, address, bytes);
        } else {
            for (int at = 0; at < bytes; at += Long.BYTES) {
                view.putLong(at, head[at >> 3]);
            }
        }
    }

    /** Replaces the source of a packet that has arrived, in a buffer of the host's byte order. */
    static void stampSource(ByteBuffer packet, int source) {
        packet.putLong(Long.BYTES, (packet.getLong(Long.BYTES) & -1L << Integer.SIZE) | source);
    }

    /** Reads the header of what has arrived. Unless this returns true for a whole packet of this job, nothing may be used. */
    boolean accept(long length, long jobKey, int ranks) {
        if (length < HEADER_BYTES || length > capacity) {
            return false;
        }
        int bytes = length < HEAD_BYTES ? HEADER_BYTES : HEAD_BYTES;
        if (library) {
            ArrayAccess.write(address, head, ArrayAccess.LONG, 0, bytes);
        } else {
            for (int at = 0; at < bytes; at += Long.BYTES) {
                head[at >> 3] = view.getLong(at);
            }
        }
        long word = head[1];
        source = (int) word;
        sequence = (int) (word >> 32) & 0xFFFF;
        consumed = (int) (word >> 48) & 0xFF;
        type = (int) (word >> 56) & 15;
        pace = (int) (word >>> 60);
        if (head[0] != jobKey || source < 0 || source >= ranks) {
            return false;
        }
        if (type != DATA) {
            return type >= CREDIT && type <= FAREWELL && length == HEADER_BYTES;
        }
        int frame = HEADER_BYTES;
        do {
            if (length - frame < FRAME_BYTES) {
                return false;
            }
            frame = readFrame(frame);
            if (kind < 1 || kind > OWN_KIND || payloadBytes < 0 || payloadBytes > length) {
                return false;
            }
        } while (frame < length);
        return frame == length;
    }

    /** Returns where the next frame starts. */
    int readFrame(int frame) {
        long shape;
        if (frame == HEADER_BYTES) {
            first = head[2];
            second = head[3];
            shape = head[4];
        } else {
            first = view.getLong(frame);
            second = view.getLong(frame + 8);
            shape = view.getLong(frame + 16);
        }
        kind = (int) shape;
        payloadBytes = (int) (shape >> 32);
        return frame + frameBytes(payloadBytes);
    }

    @Override
    public void copyTo(long at, Object base, long offset, long bytes) {
        (isInBurst(at, bytes) ? regionForBursts : region).copyTo(at, base, offset, bytes);
    }

    private static boolean isInBurst(long at, long bytes) {
        return at > BURST_BYTES && bytes <= BURST_BYTES;
    }
}
