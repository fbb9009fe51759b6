package io.jmpi.core.engine;

import io.jmpi.core.transport.Transport;

/**
 * The frames that engines exchange. A kind holds the frame type in bits 0 to 3, the code of the element type in bits 4
 * to 6, {@link #READY} and {@link Transport#URGENT}. An envelope is the receiver's context in the upper half and the tag in the lower.
 */
final class Frames {
    /** A message that does not wait for its receive: envelope, total bytes; the first piece. Costs credit. */
    static final int EAGER = 1;
    /** The next piece of the peer's last eager message. */
    static final int MORE = 2;
    /** A message that waits for its receive: envelope, total bytes; its id, then address and key if it is exposed. */
    static final int ANNOUNCE = 3;
    /** The announced message with this id is matched: send it in frames. */
    static final int CLEAR = 4;
    /** The next piece of the oldest cleared message. */
    static final int DATA = 5;
    /** The announced message with this id is received; second is 1 if the transfer failed. */
    static final int DONE = 6;
    /** The sender's memory was freed, so the rest is not coming. First is MORE or DATA. */
    static final int BROKEN = 7;
    /** Returns this much credit. */
    static final int CREDIT = 8;
    /** Withdraws the announced message with this id, unless it is matched. */
    static final int CANCEL = 9;
    /** The message with this id was withdrawn. */
    static final int CANCELLED = 10;

    /** Set in the kind of an EAGER frame whose receive is known to be posted, and which costs no credit. */
    static final int READY = 1 << 7;

    /** Collectives send untyped bytes. An empty message with this element code says that the sender's part failed. */
    static final int COLLECTIVE_FAILED = 1;

    static final int PLAIN_ANNOUNCEMENT_BYTES = 8;
    static final int EXPOSED_ANNOUNCEMENT_BYTES = 24;

    /** What keeping an unexpected message costs beyond its data. */
    private static final int MESSAGE_OVERHEAD = 256;

    private Frames() {}

    static int kind(int frameType, int elementCode) {
        return frameType | elementCode << 4;
    }

    static int frameType(int kind) {
        return kind & 15;
    }

    static int elementCode(int kind) {
        return (kind >> 4) & 7;
    }

    static long envelope(int context, int tag) {
        return (long) context << 32 | Integer.toUnsignedLong(tag);
    }

    static boolean isCollective(long envelope) {
        return (envelope & (1L << 32)) != 0;
    }

    static long withAnyTag(long envelope) {
        return envelope | 0xffff_ffffL;
    }

    static long creditFor(long bytes) {
        return bytes + MESSAGE_OVERHEAD;
    }
}
